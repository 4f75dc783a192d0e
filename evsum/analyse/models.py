"""The trained models that a summarizer works with."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from .. import store
from ..errors import SettingsError
from ..network import Network
from ..segment.boundary_model import BoundaryModel
from .fingerprints import Fingerprints
from .key_phrases import PhraseExtractor
from .ranker import Ranker
from .triggers import TriggerTagger
from .vocabulary import Vocabulary

NAMES = ("vocabulary", "fingerprints", "triggers", "keyphrases", "ranker", "concepts", "units")
CONCEPT_FEATURES = 20


@dataclass(frozen=True)
class Models:
    """One of each model.

    Attributes:
        concepts: Gives the log odds that a summary of a collection has a term or a pair of terms.
        version: The release, and a digest of the model files.
    """

    vocabulary: Vocabulary
    fingerprints: Fingerprints
    triggers: TriggerTagger
    key_phrases: PhraseExtractor
    ranker: Ranker
    concepts: Network
    units: BoundaryModel
    version: str

    @classmethod
    def load(cls, folder: Path | None = None) -> "Models":
        """Load the models in `folder`, and the shipped ones for the rest.

        Raises:
            SettingsError: The folder holds no model, or one that cannot be read.
        """
        if folder is not None and not any((folder / f"{name}.npz").is_file() for name in NAMES):
            raise SettingsError("invalid_model", f"{folder} holds no model; give the --out folder of `evsum train`")
        files = {name: store.load(name, folder) for name in NAMES}
        digest = hashlib.sha256("".join(file.digest for file in files.values()).encode()).hexdigest()
        return cls(
            Vocabulary.read(files["vocabulary"]),
            Fingerprints.read(files["fingerprints"]),
            TriggerTagger(files["triggers"]),
            PhraseExtractor.read(files["keyphrases"]),
            Ranker.read(files["ranker"]),
            Network.read(files["concepts"], "concept", CONCEPT_FEATURES),
            BoundaryModel.read(files["units"]),
            f"{version('evsum')}+{digest[:12]}",
        )

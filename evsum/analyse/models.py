"""The trained models that a summarizer works with."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from .. import store
from ..errors import SettingsError
from ..language import ENGLISH, UNDETERMINED
from ..network import Network
from ..segment.boundary_model import BoundaryModel
from .fingerprints import Fingerprints
from .key_phrases import PhraseExtractor
from .ranker import Ranker
from .triggers import TriggerTagger
from .vocabulary import Vocabulary

NAMES = ("vocabulary", "fingerprints", "triggers", "keyphrases", "ranker", "neutral-ranker", "concepts", "units")
CONCEPT_FEATURES = 20


@dataclass(frozen=True)
class Models:
    """One of each model.

    Attributes:
        rankers: By language. The one for `UNDETERMINED` is language-neutral.
        concepts: Gives the log odds that a summary of a collection has a term or a pair of terms.
        version: The release, and a digest of the model files.
    """

    vocabulary: Vocabulary
    fingerprints: Fingerprints
    triggers: TriggerTagger
    key_phrases: PhraseExtractor
    rankers: Mapping[str, Ranker]
    concepts: Network
    units: BoundaryModel
    version: str

    def ranker(self, language: str) -> Ranker:
        """Return the ranker that was trained for `language`, or else the neutral one."""
        return self.rankers.get(language) or self.rankers[UNDETERMINED]

    @classmethod
    def load(cls, folder: Path | None = None) -> "Models":
        """Load the models in `folder`, and the shipped ones for the rest.

        Raises:
            SettingsError: The folder holds no model, or one that cannot be read.
        """
        rankers = {ENGLISH: "ranker", UNDETERMINED: "neutral-ranker"}
        if folder is not None:
            rankers |= {path.stem.removeprefix("ranker-"): path.stem for path in sorted(folder.glob("ranker-*.npz"))}
        names = dict.fromkeys((*NAMES, *rankers.values()))
        if folder is not None and not any((folder / f"{name}.npz").is_file() for name in names):
            raise SettingsError("invalid_model", f"{folder} holds no model; give the --out folder of `evsum train`")
        files = {name: store.load(name, folder) for name in names}
        digest = hashlib.sha256("".join(file.digest for file in files.values()).encode()).hexdigest()
        return cls(
            Vocabulary.read(files["vocabulary"]),
            Fingerprints.read(files["fingerprints"]),
            TriggerTagger(files["triggers"]),
            PhraseExtractor.read(files["keyphrases"]),
            {language: Ranker.read(files[name]) for language, name in rankers.items()},
            Network.read(files["concepts"], "concept", CONCEPT_FEATURES),
            BoundaryModel.read(files["units"]),
            f"{version('evsum')}+{digest[:12]}",
        )

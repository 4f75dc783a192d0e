"""Writes the Grafana dashboard from `panels.yml`, and the Prometheus Operator's copy of `alerts.yml`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).parent
_SOURCE = {"type": "prometheus", "uid": "${datasource}"}
_BOTH_JOBS = 'job=~"evsum|evsum-stories"'
_CHOSEN = 'namespace=~"$namespace", instance=~"$instance"'
_SHORTHAND = {
    "$workers": f'job="evsum", {_CHOSEN}',
    "$stories": f'job="evsum-stories", {_CHOSEN}',
    "$both": f"{_BOTH_JOBS}, {_CHOSEN}",
    "$window": "$__rate_interval",
}
_GRID_COLUMNS = 24
_HEIGHTS = {"stat": 4, "timeseries": 8}

Json = dict[str, Any]


def _panel(
    title: str,
    about: str,
    queries: dict[str, str],
    type: str = "timeseries",
    unit: str = "short",
    stacked: bool = False,
    red_above: float | None = None,
    red_below: float | None = None,
) -> Json:
    targets = []
    for number, (legend, query) in enumerate(queries.items()):
        for short, long in _SHORTHAND.items():
            query = query.replace(short, long)
        # A stat asks for the present value alone, or it would go on showing a dead worker's last one.
        when = {"instant": type == "stat", "range": type != "stat"}
        targets.append({"refId": chr(ord("A") + number), "expr": query, "legendFormat": legend, **when})
    style: Json = {"unit": unit, "min": 0}
    options: Json
    if type == "stat":
        steps: list[Json] = [{"value": None, "color": "green" if red_below is None else "red"}]
        steps += [{"value": at, "color": color} for at, color in ((red_below, "green"), (red_above, "red")) if at]
        style["thresholds"] = {"mode": "absolute", "steps": steps}
        style["mappings"] = [{"type": "special", "options": {"match": "nan", "result": {"text": "idle"}}}]
        options = {"graphMode": "none", "reduceOptions": {"calcs": ["lastNotNull"]}}
    else:
        stacking = {"mode": "normal" if stacked else "none"}
        style["custom"] = {"stacking": stacking, "fillOpacity": 30 if stacked else 0, "showPoints": "never"}
        options = {"tooltip": {"mode": "multi", "sort": "desc"}}
    return {
        "type": type,
        "title": title,
        "description": about,
        "datasource": _SOURCE,
        "targets": targets,
        "fieldConfig": {"defaults": style, "overrides": []},
        "options": options,
    }


def _laid_out(rows: dict[str, list[Json]]) -> Iterator[Json]:
    """Yield each row's heading, then its panels side by side."""
    top = 0
    for title, entries in rows.items():
        heading = {"x": 0, "y": top, "w": _GRID_COLUMNS, "h": 1}
        yield {"type": "row", "title": title, "collapsed": False, "panels": [], "gridPos": heading}
        panels = [_panel(**entry) for entry in entries]
        width, height = _GRID_COLUMNS // len(panels), max(_HEIGHTS[panel["type"]] for panel in panels)
        for column, panel in enumerate(panels):
            yield panel | {"gridPos": {"x": column * width, "y": top + 1, "w": width, "h": height}}
        top += 1 + height


def _choice(label: str, selector: str) -> Json:
    return {
        "type": "query",
        "name": label,
        "datasource": _SOURCE,
        "query": f"label_values(up{{{selector}}}, {label})",
        "refresh": 2,  # Whenever the time range changes.
        "multi": True,
        "includeAll": True,
        "allValue": ".*",  # This also matches series without the label: only Kubernetes gives a namespace.
        "current": {"text": "All", "value": "$__all"},
    }


def dashboard() -> str:
    rows = yaml.safe_load((HERE / "panels.yml").read_text("utf-8"))
    variables = [
        {"type": "datasource", "name": "datasource", "query": "prometheus"},
        _choice("namespace", _BOTH_JOBS),
        _choice("instance", f'{_BOTH_JOBS}, namespace=~"$namespace"'),
    ]
    board = {
        "uid": "evsum",
        "title": "evsum",
        "description": "Generated from panels.yml by `make monitoring`.",
        "schemaVersion": 39,
        "graphTooltip": 1,  # One crosshair across all graphs.
        "refresh": "10s",
        "time": {"from": "now-30m", "to": "now"},
        "templating": {"list": variables},
        "panels": [{"id": number, **panel} for number, panel in enumerate(_laid_out(rows), 1)],
    }
    return json.dumps(board, indent=1) + "\n"


def prometheus_rule() -> str:
    rule = {
        "apiVersion": "monitoring.coreos.com/v1",
        "kind": "PrometheusRule",
        "metadata": {"name": "evsum"},
        "spec": yaml.safe_load((HERE / "alerts.yml").read_text("utf-8")),
    }
    return "# Generated from alerts.yml by `make monitoring`.\n" + yaml.safe_dump(rule, sort_keys=False, width=120)


GENERATED = {"dashboard.json": dashboard, "prometheus-rule.yaml": prometheus_rule}

if __name__ == "__main__":
    for name, render in GENERATED.items():
        (HERE / name).write_text(render(), "utf-8")

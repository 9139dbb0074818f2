"""Each claim, its contrast and its verdict."""

import pandas as pd

from wuglab.workflows.inflection.analysis.claims import CLAIMS, INCONCLUSIVE, Claim
from wuglab.workflows.inflection.analysis.contrasts import Key
from wuglab.workflows.inflection.analysis.effects import ALL
from wuglab.workflows.inflection.report.findings import Findings
from wuglab.workflows.inflection.report.panels import forest
from wuglab.workflows.inflection.report.sweeps import by_setting
from wuglab.workflows.reporting.document import Block, Figure, Section, Table, Text
from wuglab.workflows.reporting.wording import listed


def verdicts(findings: Findings) -> Section:
    tested = [claim for claim in CLAIMS if len(findings.rows(_key(claim)))]
    over = ", averaged over the datasets," * (len(findings.datasets) > 1)
    blocks: list[Block] = [
        Text(
            "The claims follow the abstract of Marzi, Ferro & Pirrelli (2019). The two readings of "
            "rote learning, the direction of the last claim and all the contrasts are ours. Each "
            "claim has one contrast, fixed beforehand. It is supported if the 95% interval of that "
            f"contrast{over} lies wholly on the claimed side of zero, contradicted if it lies "
            "wholly on the other, and otherwise inconclusive. Where a prefix trie shows the same "
            "effect, the words alone account for it, and no map is needed to explain it."
        ),
        _claims(findings),
        *_control(findings),
    ]
    if tested and findings.swept:
        panels = {_title(claim): _key(claim) for claim in tested}
        caption = "Each claim's contrast at each setting."
        blocks += by_setting(findings, "effects-by-setting", caption, panels)
    elif tested:
        blocks.append(_figure(findings, tested))
    if tested and (findings.swept or len(findings.datasets) > 1):
        blocks.append(_by_dataset(findings, tested))
    return Section("Verdicts", blocks)


def _key(claim: Claim, predictor: str = "map") -> Key:
    return Key(claim.outcome, claim.term, predictor)


def _title(claim: Claim) -> str:
    name = claim.name.replace("_", " ").capitalize()
    return f"{CLAIMS.index(claim) + 1}. {name}\n{_side(claim)}"


def _side(claim: Claim) -> str:
    return "claimed above zero" if claim.sign > 0 else "claimed below zero"


def _claims(findings: Findings) -> Table:
    rows = []
    for number, claim in enumerate(CLAIMS, 1):
        overall = findings.overall(_key(claim))
        row = {
            "Claim": f"{number}. {claim.statement}",
            "Verdict": _verdict(findings, overall) if len(overall) else _untested(findings, claim),
            "Contrast": f"{claim.contrast}; {_side(claim)}",
        }
        if not findings.swept:
            trie = findings.overall(_key(claim, "trie"))
            row["Map"] = "".join(findings.written(overall)) or "–"
            row["Prefix trie"] = "".join(findings.written(trie)) or "–"
        rows.append(row)
    return Table("claims", "The claims.", pd.DataFrame(rows))


def _verdict(findings: Findings, overall: pd.DataFrame) -> str:
    counts = overall["verdict"].value_counts()
    if len(counts) > 1:
        return "changes with the setting: " + ", ".join(f"{v} at {n}" for v, n in counts.items())
    if overall["seeds"].max() == 1:
        return f"{INCONCLUSIVE}: one seed gives no interval"
    tested, settings = len(overall), len(findings.variants)
    where = f"all {settings} settings"
    if tested < settings:
        where = f"the {tested} of {settings} settings where it was tested"
    return counts.index[0] + f" at {where}" * findings.swept


def _control(findings: Findings) -> list[Text]:
    """The last claim's contrast in the maps that were given shuffled frequencies."""
    rows = findings.overall(Key("first_epoch", "shuffled_frequency:regular"))
    values = listed(findings.written(rows).tolist())
    text = (
        f"As a control for claim {len(CLAIMS)}, its contrast with shuffled frequencies is "
        f"{values}. If that is smaller, the interaction owes something to which forms are "
        "frequent, and not to regularity alone."
    )
    return [Text(text)] if values else []


def _untested(findings: Findings, claim: Claim) -> str:
    terms = set(findings.effects["term"])
    if claim.name == "frequency" and "frequency" not in terms:
        reason = "It needs uniform and frequency regimes, as in the study inflection-frequency"
    elif claim.name == "rote_transfer" and "unseen_forms" not in terms:
        reason = "It needs held-out forms, as in the study inflection-unseen"
    elif claim.outcome == "first_epoch" and "regular" in terms:
        reason = "Too few forms were learned, or too many at once"
    else:
        reason = "It needs more regular and irregular paradigms"
    return f"{INCONCLUSIVE}: not tested. {reason}."


def _figure(findings: Findings, claims: list[Claim]) -> Figure:
    panels = {
        _title(claim): {
            "map": findings.rows(_key(claim)),
            "prefix trie": findings.rows(_key(claim, "trie")),
        }
        for claim in claims
    }
    figure = forest(panels, columns=4 if len(claims) == 4 else 3)
    return Figure("verdicts", "Each claim's contrast, by dataset.", figure)


def _by_dataset(findings: Findings, claims: list[Claim]) -> Table:
    rows, parts = [], []
    for claim in claims:
        effects, overall = findings.rows(_key(claim)), findings.overall(_key(claim))
        changes = effects.groupby("dataset")["verdict"].transform("nunique") > 1
        parts.append(effects.assign(changes=changes))
        marked = effects["verdict"] + changes.map({True: " *", False: ""})
        for variant, estimate in zip(overall["variant"], findings.written(overall), strict=True):
            here = effects["variant"] == variant
            cells = dict(zip(effects.loc[here, "dataset"], marked[here], strict=True))
            number = CLAIMS.index(claim) + 1
            cells_in_order = map(cells.get, [ALL, *findings.datasets])
            rows.append([number, findings.setting(variant), estimate, *cells_in_order])
    shown = pd.DataFrame(rows, columns=["Claim", "Setting", "Estimate", ALL, *findings.datasets])
    kept = [True, findings.swept, findings.swept, *shown.iloc[:, 3:].notna().any()]
    caption = "The same rule in each dataset, with no correction for their number."
    caption += " A star marks a verdict that changes with the setting." * findings.swept
    return Table("verdicts", caption, pd.concat(parts), shown.loc[:, kept])

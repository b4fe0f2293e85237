"""The answer that programs read. The OpenAPI document is made from these types.

An undefined figure is NaN and an open end is infinite. JSON writes both as null.
"""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

Figure = float | None


class Answer(Struct, kw_only=True):
    """A part of the JSON answer."""


class RemedyAnswer(Answer, kw_only=True):
    """Send the request again with these fields."""

    label: str
    fields: dict[str, str]
    calculator: str
    """The calculator to send them to, or "" for the same one."""


class NoteAnswer(Answer, kw_only=True):
    """A remark or a warning, with the rows that it concerns and the ways to act on it."""

    code: str
    message: str
    level: Literal["info", "warning"]
    rows: tuple[int, ...]
    remedies: list[RemedyAnswer]


class ClaimAnswer(Answer, kw_only=True):
    """A statement of the summary, with the p-value of the test that supports it."""

    kind: str
    subject: str
    p: float


class ReadingAnswer(Answer, kw_only=True):
    """How the data were read."""

    summary: str
    rows_given: int
    headings: dict[str, str]


class Interval(Answer, kw_only=True):
    """An estimate with its standard error and its confidence interval."""

    value: Figure
    standard_error: Figure
    low: Figure
    high: Figure


class Difference(Interval, kw_only=True):
    """An estimate with the p-value of the test that it is 0."""

    p: Figure


class RatioAnswer(Answer, kw_only=True):
    """An odds ratio or a rate ratio."""

    value: Figure
    low: Figure
    high: Figure


class SoundParameter(Difference, kw_only=True):
    """A parameter under the standard errors that the checks trust."""

    ratio: RatioAnswer | UnsetType = UNSET


class ParameterAnswer(Interval, kw_only=True):
    """A parameter of the fit, with its interval and its test."""

    t: Figure
    p: Figure
    fixed: bool
    label: str
    vif: Figure | UnsetType = UNSET
    ratio: RatioAnswer | UnsetType = UNSET


class BriefParameter(Answer, kw_only=True):
    """A parameter without its interval or its test."""

    value: Figure
    standard_error: Figure
    fixed: bool


class CovarianceAnswer(Answer, kw_only=True):
    """The covariance matrix of the free parameters."""

    names: tuple[str, ...]
    matrix: list[list[Figure]]


class Equations(Answer, kw_only=True):
    """The fitted equation, written for other programs."""

    spreadsheet: str
    comma_spreadsheet: str
    python: str
    latex: str


class TestAnswer(Answer, kw_only=True):
    """An F test or, where df2 is null, a test of χ² = f·df1."""

    f: Figure
    df1: float
    df2: float | None
    p: Figure


class TermTestAnswer(TestAnswer, kw_only=True):
    """The test of one term, with all its coefficients together."""

    term: str


class SoundAnswer(Answer, kw_only=True):
    """Errors that allow for what a warning found."""

    code: str
    standard_errors: str
    parameters: dict[str, SoundParameter]
    derived: dict[str, Interval]


class UnknownAnswer(Answer, kw_only=True):
    """An unknown sample, with the x that is read off the fit at its mean signal."""

    name: str
    readings: int
    y: Figure
    cv: Figure
    dilution: Figure
    x: Figure
    standard_error: Figure
    low: Figure
    high: Figure
    extrapolated: bool
    range: Literal["below", "within", "above"] | None
    below_lowest: bool
    below_lod: bool


class StandardAnswer(Answer, kw_only=True):
    """A standard, with the x that is read back from its own mean signal."""

    x: Figure
    readings: int
    y: Figure
    cv: Figure
    read_back: Figure
    recovery: Figure


class StationaryAnswer(Answer, kw_only=True):
    """The point at which the fitted surface is level."""

    x: tuple[Figure, ...]
    low: list[Figure]
    high: list[Figure]
    y: Figure
    kind: Literal["maximum", "minimum", "saddle"]
    extrapolated: bool


class MannKendallAnswer(Answer, kw_only=True):
    """The Mann-Kendall test of a monotonic trend."""

    s: int
    tau: Figure
    p: Figure


class LimitsAnswer(Answer, kw_only=True):
    """Bland and Altman's limits of agreement."""

    mean_difference: Figure
    standard_deviation: Figure
    low_limit: Figure
    high_limit: Figure


class AgreementAnswer(LimitsAnswer, kw_only=True):
    """The limits of agreement of two methods, and the verdicts on their bias."""

    limit_margin: Figure
    """Each limit's confidence interval is the limit plus or minus this."""
    constant_bias: Literal["higher", "lower", "none", "unknown"]
    proportional_bias: Literal["higher", "lower", "none", "unknown"]


class ClassificationAnswer(Answer, kw_only=True):
    """The outcomes, by what they were and by what the cut-off calls them."""

    true_yes: Figure
    false_yes: Figure
    true_no: Figure
    false_no: Figure
    sensitivity: Figure
    specificity: Figure
    accuracy: Figure


class AnovaRow(Answer, kw_only=True):
    """One source of variation in the analysis of variance."""

    degrees_of_freedom: int
    sum_of_squares: Figure
    mean_square: Figure


class AnovaAnswer(Answer, kw_only=True):
    """The analysis of variance, with its F test."""

    regression: AnovaRow
    residual: AnovaRow
    total: AnovaRow
    f: Figure
    p: Figure


class TransformedLine(Answer, kw_only=True):
    """The straight line of a linearized method, on its own axes."""

    n: int
    r: Figure
    r_squared: Figure
    standard_error: Figure


class PointAnswer(Answer, kw_only=True):
    """A prediction either way. `low` and `high` are for a new reading, the others for the curve."""

    x: float | str | list[float | str] | None
    y: Figure
    low: Figure
    high: Figure
    mean_low: Figure
    mean_high: Figure
    extrapolated: bool
    standard_error: Figure | UnsetType = UNSET
    other_roots: tuple[Figure, ...] | UnsetType = UNSET
    date: str | UnsetType | None = UNSET
    low_date: str | UnsetType | None = UNSET
    high_date: str | UnsetType | None = UNSET
    bias: Figure | UnsetType = UNSET
    bias_low: Figure | UnsetType = UNSET
    bias_high: Figure | UnsetType = UNSET


class CalibrationAnswer(Answer, kw_only=True):
    """The limits of detection and of quantification of a calibration line."""

    lod: Figure
    loq: Figure
    decision_limit: Figure
    relative_standard_error: Figure


class RowAnswer(Answer, kw_only=True):
    """One observation's fitted value, residual and influence."""

    row: int
    fitted: Figure
    residual: Figure
    leverage: Figure
    studentized: Figure
    cooks_distance: Figure
    deviance_residual: Figure | UnsetType = UNSET


class MethodFigures(Answer, kw_only=True):
    """How well one method's curve fits the data."""

    equation: str
    r_squared: Figure
    sse: Figure
    standard_error: Figure
    transformed: TransformedLine | UnsetType = UNSET
    eta_star_squared: Figure | UnsetType = UNSET
    acf: Figure | UnsetType = UNSET


class Alternative(MethodFigures, kw_only=True):
    """The same model, as another method fits it."""

    parameters: dict[str, BriefParameter]


class PeakCountAnswer(Answer, kw_only=True):
    """A number of peaks that was tried."""

    count: int
    delta: Figure
    """The amount by which its BIC exceeds the least."""


class PeaksAnswer(Answer, kw_only=True):
    """The number and the shape of the peaks, and the other numbers that were tried."""

    count: int
    """The count is 0 if no peak stands out from the noise."""
    shape: str
    baseline: str
    tried: list[PeakCountAnswer]


class FitAnswer(MethodFigures, kw_only=True):
    """One fit. With several predictors, sigma_x1, sigma_x2, … stand in place of sigma_x."""

    calculator: str
    method: str
    summary: str
    claims: list[ClaimAnswer]
    n: int
    degrees_of_freedom: int
    parameters: dict[str, ParameterAnswer]
    covariance: CovarianceAnswer
    derived: dict[str, Interval]
    equations: Equations
    r: Figure
    adjusted_r_squared: Figure
    r_squared_about_zero: Figure
    f: Figure
    anova: AnovaAnswer | None
    aicc: Figure
    chi_squared: Figure
    reduced_chi_squared: Figure
    chi_squared_p: Figure
    lack_of_fit: TestAnswer | None
    durbin_watson: Figure
    sigma_x: Figure | UnsetType = UNSET
    sigma_y: Figure
    population_sigma_x: Figure | UnsetType = UNSET
    population_sigma_y: Figure
    alternatives: dict[str, Alternative]
    predictions: list[PointAnswer]
    inverse_predictions: list[PointAnswer]
    unknowns: list[UnknownAnswer] | UnsetType = UNSET
    standards: list[StandardAnswer] | UnsetType = UNSET
    calibration: CalibrationAnswer | UnsetType = UNSET
    sound: SoundAnswer | UnsetType = UNSET
    term_tests: list[TermTestAnswer] | UnsetType = UNSET
    peaks: PeaksAnswer | UnsetType = UNSET
    stationary_point: StationaryAnswer | UnsetType = UNSET
    mann_kendall: MannKendallAnswer | UnsetType = UNSET
    agreement: AgreementAnswer | UnsetType = UNSET
    percent_agreement: LimitsAnswer | UnsetType = UNSET
    robust_deviation: Figure | UnsetType = UNSET
    deviance: Figure | UnsetType = UNSET
    null_deviance: Figure | UnsetType = UNSET
    aic: Figure | UnsetType = UNSET
    dispersion: Figure | UnsetType = UNSET
    auc: Figure | UnsetType = UNSET
    classification: ClassificationAnswer | UnsetType = UNSET
    reading: ReadingAnswer
    notes: list[NoteAnswer]
    rows: list[RowAnswer] | UnsetType = UNSET


class GroupAnswer(FitAnswer, kw_only=True):
    """One group's fit, and how it differs from the reference group's."""

    name: str
    differences: dict[str, Difference]
    """Each is this group's value less the reference group's."""
    ratios: dict[str, Interval]
    height: Difference | UnsetType = UNSET


class PairAnswer(Answer, kw_only=True):
    """The second group against the first, adjusted for the number of pairs."""

    first: str
    second: str
    differences: dict[str, Difference]
    ratios: dict[str, Difference]
    height: Difference | UnsetType = UNSET
    """The difference in height with one slope, if the slopes do not clearly differ."""


class MeanAnswer(Interval, kw_only=True):
    """The mean of a quantity over the groups."""

    n: int
    is_geometric: bool


class FailedGroupAnswer(Answer, kw_only=True):
    """A group that could not be fitted, with the reason."""

    name: str
    error: str


class GroupTestsAnswer(Answer, kw_only=True):
    """The tests of whether the groups differ: as a whole, in each parameter, and in height."""

    whole: TestAnswer | None
    parameters: dict[str, TestAnswer]
    heights: TestAnswer | None


class SoundTestsAnswer(Answer, kw_only=True):
    """The tests that the claims rest on, where `group_tests` would mislead."""

    code: str
    standard_errors: str
    group_tests: GroupTestsAnswer


# msgspec has no union of two untagged types, so the schema is given by name.
_ANY_GROUP = [{"$ref": f"#/components/schemas/{name}Answer"} for name in ("Group", "FailedGroup")]


class GroupedAnswer(Answer, kw_only=True):
    """The figures beside `groups` are those of all groups together."""

    calculator: str
    method: str
    summary: str
    claims: list[ClaimAnswer]
    n: int
    degrees_of_freedom: int
    sse: Figure
    standard_error: Figure
    shared: tuple[str, ...]
    groups: list[Annotated[Any, Meta(extra_json_schema={"oneOf": _ANY_GROUP})]]
    group_tests: GroupTestsAnswer
    reference: str | None
    pairs: list[PairAnswer]
    across_groups: dict[str, MeanAnswer]
    group_values: dict[str, list[Figure]] | UnsetType = UNSET
    sound: SoundTestsAnswer | UnsetType = UNSET
    reading: ReadingAnswer
    notes: list[NoteAnswer]


class RankedAnswer(Answer, kw_only=True):
    """One model in a ranking by AICc."""

    calculator: str
    title: str
    formula: str | None
    degree: int | None
    method: str | None
    fields: dict[str, str]
    """The fields with which its own calculator gives the same fit."""
    equation: str
    aicc: Figure
    delta: Figure
    weight: Figure
    same_as: str | None
    r_squared: Figure
    sse: Figure
    parameters: dict[str, BriefParameter]


class OmittedAnswer(Answer, kw_only=True):
    """A model that is left out of the ranking, with the reason."""

    calculator: str
    title: str
    formula: str | None
    degree: int | None
    reason: str


class NestedTestAnswer(TestAnswer, kw_only=True):
    """The test of a model against one that contains it. Each is named by its title."""

    simpler: str
    fuller: str


class GroupRankingAnswer(Answer, kw_only=True):
    """The ranking of the models for one group alone."""

    name: str
    summary: str
    claims: list[ClaimAnswer]
    n: int
    ranking: list[RankedAnswer]
    omitted: list[OmittedAnswer]
    nested_tests: list[NestedTestAnswer]
    notes: list[NoteAnswer]


_ANY_RANKING = [
    {"$ref": f"#/components/schemas/{name}Answer"} for name in ("GroupRanking", "FailedGroup")
]


class RankingAnswer(Answer, kw_only=True):
    """`method`, `equation` and `rows` are those of the best model."""

    calculator: str
    method: str
    summary: str
    claims: list[ClaimAnswer]
    equation: str
    n: int
    ranking: list[RankedAnswer]
    omitted: list[OmittedAnswer]
    nested_tests: list[NestedTestAnswer]
    groups: list[Annotated[Any, Meta(extra_json_schema={"oneOf": _ANY_RANKING})]] | UnsetType = (
        UNSET
    )
    sigma_x: Figure
    sigma_y: Figure
    population_sigma_x: Figure
    population_sigma_y: Figure
    reading: ReadingAnswer
    notes: list[NoteAnswer]
    rows: list[RowAnswer] | UnsetType = UNSET


class Refusal(Answer, kw_only=True, omit_defaults=True):
    """Messages by field, or under `request`."""

    errors: dict[str, list[str]]
    remedies: list[RemedyAnswer] = []


class CalculatorEntry(Answer, kw_only=True):
    """A calculator, with the names of its parameters, methods and derived quantities."""

    name: str
    title: str
    family: str
    model: str
    parameters: list[str]
    methods: list[str]
    derived: list[str]


class CalculatorList(Answer, kw_only=True):
    """All the calculators."""

    calculators: list[CalculatorEntry]

"""What people come to do, in their own words, each with the calculator and options that do it."""

from dataclasses import dataclass
from urllib.parse import urlencode


@dataclass(frozen=True)
class Task:
    """Something that a user wants done, as the search offers it."""

    title: str
    purpose: str
    address: str
    """The calculator and its fields. `open` names a control to show, and `show` a section."""
    names: str = ""
    """What people type for it besides its title, separated by commas."""

    @property
    def calculator(self) -> str:
        return self.address.partition("?")[0]


def _formula(text: str) -> str:
    return f"formula?{urlencode({'formula': text})}"


# fmt: off
TASKS = (
    # Lines
    Task("Line of best fit", "The least-squares straight line, with its slope, intercept and R².",
         "linear", "best fit line, straight line, trendline, trend line, simple linear regression, "
         "least squares, OLS, lm, LINEST, slope, intercept, gradient, y = mx + b, y = mx + c, "
         "correlation, Pearson, r squared, R2, coefficient of determination, scatter plot, "
         "regression, p-value, significance, standard error, RMSE, zero-order kinetics, "
         "Young's modulus, spring constant"),
    Task("Line through the origin", "A proportion: the intercept is held at 0.",
         "linear?fix_alpha=0", "zero intercept, no intercept, force through zero, proportional, "
         "extinction coefficient, Beer's law, Hooke's law, Ohm's law"),
    Task("Weighted least squares", "For scatter that grows with the values, or known error bars.",
         "linear?open=weights", "weights, weighting, weighted regression, WLS, 1/x2, "
         "heteroscedasticity, unequal variance"),
    Task("Fit with error bars", "Uncertainties of y give the weights and a chi-squared test.",
         "linear?open=y_error", "uncertainty, uncertainties, chi squared, reduced chi square"),
    Task("Errors in both x and y", "York's line, from the uncertainties of each point.",
         "orthogonal?open=x_error", "York, errors in variables, isochron"),
    Task("Perpendicular distances", "The line nearest to the points, at right angles to it.",
         "orthogonal", "total least squares, TLS, ODR, model II regression, major axis, "
         "reduced major axis, RMA, geometric mean regression"),
    Task("Predict new values", "y at any x, with confidence and prediction intervals.",
         "linear?open=predict_x&draw=band&draw=prediction", "prediction interval, prediction band, "
         "confidence interval, confidence band, forecast, extrapolation, extrapolate"),
    Task("Check the residuals", "Residual plots, leverage, and tests of the assumptions.",
         "linear?show=diagnostics", "residuals, diagnostics, Q-Q plot, normality, leverage, "
         "Cook's distance, influence, lack of fit, linearity"),
    Task("Transform x or y", "Fit a line to logarithms, reciprocals or any other expression.",
         "linear?open=x_transform", "log transform, transformation, linearize, linearization"),
    Task("Propagate errors", "Any quantity that follows from the parameters, with its interval.",
         "linear?open=derive", "error propagation, derived quantity, delta method, x-intercept, "
         "standard addition"),
    Task("Outliers", "Huber's line, in which a few wild points count for less.",
         "robust?method=huber", "Huber, outlier, M-estimator, rlm"),
    Task("Least absolute deviations", "The line with the least sum of absolute residuals.",
         "robust?method=absolute", "L1, LAD, median regression"),
    Task("Sen's slope", "The Theil-Sen line, with the Mann-Kendall test of a trend.",
         "robust?method=theil-sen", "Theil-Sen, Mann-Kendall, Kendall, trend test, "
         "monotonic trend, nonparametric regression"),
    Task("Trend in a time series", "A rate of change from dates, allowing for autocorrelation.",
         "linear?open=standard_errors", "time series, dates, trend over time, trend analysis, "
         "drift, autocorrelation, serial correlation, Durbin-Watson, AR(1), Newey-West"),
    Task("Robust standard errors", "Sandwich errors (HC3), which hold when the scatter is unequal.",
         "linear?standard_errors=hc3", "HC3, sandwich estimator, White standard errors"),
    Task("Deming regression", "Compare two methods whose errors have a known ratio.",
         "method-comparison?method=deming", "Deming"),
    Task("Weighted Deming regression", "Compare two methods whose errors grow with the level.",
         "method-comparison?method=weighted-deming"),
    # Calibration
    Task("Read unknowns off a standard curve", "Concentrations from a calibration line.",
         "linear?open=unknowns", "unknowns, unknown samples, unknown concentration, calibration "
         "curve, standard curve, interpolate, interpolation, inverse prediction, back-calculate, "
         "find x from y, Bradford, BCA, protein assay, HPLC, dilution factor"),
    Task("Limit of detection", "The LOD and the LOQ of a calibration line.",
         "linear?show=calibration", "LOD, LOQ, LLOQ, detection limit, limit of quantification, "
         "limit of quantitation, sensitivity, method validation"),
    Task("qPCR standard curve", "Cq against the logarithm of the amount.",
         "linear?x_transform=log10(x)&open=unknowns", "PCR, Ct, Cq"),
    Task("ELISA standard curve", "A four-parameter logistic curve, and the unknowns read off it.",
         "dose-response?open=unknowns", "ELISA, immunoassay, RIA, unknowns"),
    Task("EC50 or IC50", "The dose of half the effect, with its interval.",
         "dose-response", "EC50, IC50, GI50, potency, dose-response curve, concentration-response "
         "curve, inhibition curve, 4 parameter logistic, sigmoidal, Hill slope"),
    Task("Fit a plate", "Paste a plate reader's grid, and label its wells.",
         "dose-response?source=table&open=plate_map", "plate, microplate, plate reader, plate map, "
         "96-well plate, 384-well plate, ELISA plate, screening"),
    Task("Percent of control", "Subtract a blank, and set a control as 100%.",
         "dose-response?source=table&open=blank&open=control", "normalize, normalise, blank "
         "subtraction, subtract background, viability, cell viability, MTT, cytotoxicity, DMSO"),
    # Groups
    Task("Compare slopes", "One line for each group, with tests of whether they differ.",
         "linear?open=group", "compare lines, compare groups, two groups, parallel lines, "
         "parallelism, ANCOVA, analysis of covariance, pairwise comparison, Tukey"),
    Task("Compare dose-response curves", "An EC50 for each group, and their ratios.",
         "dose-response?open=group", "relative potency, compare EC50, compare IC50, "
         "compare curves, fold shift, global fit, shared parameters"),
    Task("Repeated measures", "Give a column the role Subject, and the errors allow for it.",
         "multiple?source=table", "subjects, clustered, cluster-robust, "
         "longitudinal, panel data, pseudoreplication"),
    # Several predictors
    Task("A surface in 3D", "One y against two predictors, in a plot that turns.",
         "plane", "3D plot, three-dimensional, two independent variables"),
    Task("Response surface", "A quadratic surface, and where its optimum lies.",
         "multiple?squares=on&interactions=on", "RSM, optimum, optimization, optimisation, DOE, "
         "design of experiments, central composite, Box-Behnken"),
    Task("Interactions", "Whether the effect of one predictor depends on another.",
         "multiple?interactions=on", "factorial, two-way ANOVA, moderation, effect modification"),
    Task("Categories as predictors", "Labels become indicator variables, with a test of each term.",
         "multiple?source=table", "categorical, dummy variables, factor, one-way ANOVA, t-test, "
         "analysis of variance, covariates, confounding, multivariable, multivariate, "
         "multicollinearity, VIF"),
    # Yes or no, and counts
    Task("Probit analysis", "The dose that kills half, from the deaths at each dose.",
         "lethal-dose?method=probit", "probit, LD50, LC50, LD90, Finney, mortality, toxicity, "
         "bioassay, quantal response, Abbott's correction"),
    Task("Probit regression", "A yes/no outcome on any predictors, with the probit link.",
         "logistic?method=probit"),
    # Curves
    Task("Quadratic", "A parabola, and its maximum or minimum.",
         "polynomial?degree=2", "parabola, second degree, second-order polynomial, vertex"),
    Task("Cubic", "A polynomial of degree 3.",
         "polynomial?degree=3", "third degree, third-order polynomial"),
    Task("Quartic", "A polynomial of degree 4.",
         "polynomial?degree=4", "fourth degree, fourth-order polynomial"),
    Task("Doubling time or half-life", "Of growth or decay at a steady percent rate.",
         "exponential", "doubling time, half-life, growth rate, radioactive decay, rate constant, "
         "first-order kinetics"),
    Task("Initial rate", "A line through the first part of a progress curve.",
         "linear?open=where", "initial velocity, progress curve, linear range, range of x, "
         "subset, filter rows"),
    Task("Compute a column", "Make x or y from other columns before the fit.",
         "linear?source=table&open=compute", "computed column, calculated column, convert units"),
    Task("Find the best curve", "Every model in the library is fitted and ranked.",
         "compare?models=all", "curve of best fit, curve fit, curve fitting, reaction order, "
         "which model, model selection, AIC, AICc, Akaike, BIC, nested models, "
         "extra sum of squares F test"),
    Task("Compare adsorption isotherms", "Langmuir, Freundlich, Sips and the others, ranked.",
         "compare?models=adsorption", "isotherm, sorption"),
    Task("Compare growth curves", "Logistic, Gompertz, Richards and the others, ranked.",
         "compare?models=growth", "growth curve, bacterial growth, OD600"),
    Task("Nonlinear regression", "Type any equation. No starting values are needed.",
         "formula", "non-linear, nls, curve_fit, custom equation, user-defined function, Solver, "
         "Levenberg-Marquardt"),
    Task("Stern-Volmer plot", "Fluorescence quenching, as F₀/F against the quencher.",
         _formula("1 + Ksv*x"), "quenching"),
    Task("Eyring equation", "The enthalpy and entropy of activation, from k against T in kelvins.",
         _formula("2.0836619e10*x*exp(dS/8.314463 - dH/(8.314463*x))"), "transition state"),
    Task("Van 't Hoff plot", "ln K against 1/T, with T in kelvins.",
         "linear?x_transform=1/x&y_transform=ln(y)", "vant Hoff"),
    *(
        Task(f"{name} plot", "This linearization, beside the direct fit of Km and Vmax.",
             f"michaelis-menten?method={name.lower()}", others)
        for name, others in (
            ("Lineweaver-Burk", "double reciprocal"),
            ("Eadie-Hofstee", ""),
            ("Hanes-Woolf", ""),
            ("Scatchard", ""),
        )
    ),
)
# fmt: on

"""Formulas from a config, such as `m^(2/3)` or `1 + x^2`. simpleeval walks them; nothing is run."""

import ast
import re
import warnings
from typing import Any

import numpy as np

_NUMPY = "sqrt exp log log2 log10 abs floor ceil sin cos tan tanh arccos arctan2"
FUNCTIONS = {name: getattr(np, name) for name in _NUMPY.split()}
FUNCTIONS |= {
    "ln": np.log,
    "min": lambda first, second: np.minimum(first, second),
    "max": lambda first, second: np.maximum(first, second),
}
CONSTANTS = {"pi": np.pi, "e": np.e}
_OPERATORS = {
    ast.Add: lambda first, second: np.add(first, second, dtype=float),
    ast.Sub: lambda first, second: np.subtract(first, second, dtype=float),
    ast.Mult: lambda first, second: np.multiply(first, second, dtype=float),
    ast.Div: np.divide,
    ast.Pow: np.float_power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
LONGEST = 500


def evaluate(formula: str, **names: Any) -> np.ndarray:
    """The formula's value for these numbers or arrays. It may be infinite or NaN."""
    import simpleeval

    if len(formula) > LONGEST:
        raise ValueError(f"a formula may have at most {LONGEST} characters")
    if stray := re.search(r"[^\w\s.,+\-*/^()<>=]", formula):
        raise ValueError(f"a formula cannot hold {stray[0]!r}. It may use {', '.join(names)}")
    # Python's ^ binds more loosely than +, so it cannot just be given another meaning.
    text = " ".join(formula.split()).replace("^", "**")
    parser = simpleeval.SimpleEval(_OPERATORS, FUNCTIONS, CONSTANTS | names, allowed_attrs={})
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="error"):
            return np.asarray(parser.eval(text), dtype=float)
    except simpleeval.NameNotDefined as error:
        reason = f"it has {error.name!r}, and may use only {', '.join([*names, *CONSTANTS])}"
    except simpleeval.FunctionNotDefined as error:
        reason = f"it calls {error.func_name!r}, and the functions are {', '.join(FUNCTIONS)}"
    except (simpleeval.InvalidExpression, SyntaxError, TypeError, ValueError, Warning):
        reason = f"it is no formula, such as 2 * {next(iter(names))}^(1/3)"
    except (OverflowError, RecursionError):
        reason = "it is too large to work out"
    raise ValueError(reason)

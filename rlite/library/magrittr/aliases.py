"""Names for R's operators that read well in a pipe."""

from __future__ import annotations

from rlite.evaluator.declare import declare

_ALIASES = {
    "extract": "[", "extract2": "[[", "inset": "[<-", "inset2": "[[<-", "use_series": "$",
    "add": "+", "subtract": "-", "multiply_by": "*", "raise_to_power": "^", "multiply_by_matrix": "%*%",
    "divide_by": "/", "divide_by_int": "%/%", "mod": "%%", "is_in": "%in%", "and": "&", "or": "|", "not": "!",
    "equals": "==", "is_greater_than": ">", "is_weakly_greater_than": ">=", "is_less_than": "<",
    "is_weakly_less_than": "<=", "set_colnames": "colnames<-", "set_rownames": "rownames<-", "set_names": "names<-",
    "set_class": "class<-", "set_attr": "attr<-", "set_attributes": "attributes<-",
}  # fmt: skip

for _alias, _name in _ALIASES.items():
    declare(_alias, f"base::{_name}")

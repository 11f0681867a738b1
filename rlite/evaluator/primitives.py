"""Which of R's functions are primitives. That shows in `typeof`, in printing and in the calls that warnings name."""

from __future__ import annotations

_BUILTINS = """
- : ! != ...elt ...length ...names .class2 .Primitive .subset .subset2 ( * / & %*% %/% %% ^ + < <= == > >= | abs
acos acosh all any anyNA Arg as.call as.character as.complex as.double as.environment as.integer as.logical
as.numeric as.raw asin asinh atan atanh attr attr<- attributes attributes<- baseenv c ceiling class class<- Conj
cos cosh cospi crossprod cummax cummin cumprod cumsum digamma dim dim<- dimnames dimnames<- emptyenv enc2native
enc2utf8 environment<- exp expm1 floor gamma globalenv Im interactive invisible is.array is.atomic is.call
is.character is.complex is.double is.environment is.expression is.finite is.function is.infinite is.integer
is.language is.list is.logical is.matrix is.na is.name is.nan is.null is.numeric is.object is.pairlist is.raw
is.recursive is.symbol isS4 length length<- levels<- lgamma list log10 log1p log2 max min Mod names names<- nargs
nzchar oldClass oldClass<- proc.time prod range Re seq_along seq_len seq.int sign sin sinh sinpi sqrt
storage.mode<- sum tan tanh tanpi tcrossprod trigamma trunc unclass xtfrm
"""
_SPECIALS = """
:: ::: [ [[ [[<- [<- { @ @<- && <- <<- = || ~ $ $<- break call expression for function if log missing next on.exit
quote rep repeat return round signif substitute switch UseMethod while
"""

PRIMITIVE_KINDS = dict.fromkeys(_BUILTINS.split(), "builtin") | dict.fromkeys(_SPECIALS.split(), "special")

#: Like the primitives, these dispatch only on a class attribute and have no `.default` method.
INTERNAL_GENERICS = frozenset(
    [*PRIMITIVE_KINDS, "as.vector", "cbind", "lengths", "nchar", "rbind", "rep_len", "unlist"]
)

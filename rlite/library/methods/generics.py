"""Defining S4 generics and methods, and asking about them."""

from __future__ import annotations

from rlite.evaluator import (
    Context,
    Dots,
    Strings,
    builtin,
    current,
    library_function,
    lookup_function,
    message,
    session_state,
    write_lines,
)
from rlite.evaluator.primitives import INTERNAL_GENERICS
from rlite.formatting.collation import collate
from rlite.library.methods.definitions import ancestry, class_attribute, class_name, is_defined
from rlite.library.methods.dispatch import GROUPS, Generic, Generics, Signature, hook_primitive, ranked
from rlite.values import (
    MISSING,
    Call,
    Closure,
    Env,
    Function,
    RError,
    Value,
    as_list,
    as_str,
    attr,
    is_call,
    make_call,
    strings,
    unsupported,
    warn,
    with_attrs,
)
from rlite.values.functions import FunctionCode, Native

_OWN_DEFAULTS = {"show": "showDefault", "initialize": ".initialize"}
_PRIMITIVE_FORMALS = {
    **dict.fromkeys(("Arith", "Compare", "Logic", "Ops", *GROUPS["Ops"].split()), "e1 e2"),
    **dict.fromkeys(("Summary", *GROUPS["Summary"].split()), "x ... na.rm"),
    **dict.fromkeys(("Math2", "round", "signif"), "x digits ..."),
    **dict.fromkeys(("Math", "log", "trunc", "c", "rep"), "x ..."),
    **{"[": "x i j ... drop", "[[": "x i j ...", "[<-": "x i j ... value", "[[<-": "x i j ... value"},
    **{"$": "x name", "$<-": "x name value", "!": "x", "%*%": "x y", "Complex": "z"},
}


def _is_built_in(name: str) -> bool:
    return name in GROUPS or name in _OWN_DEFAULTS or (name in INTERNAL_GENERICS and name not in ("cbind", "rbind"))


def _built_in_generic(name: str) -> Generic:
    """The table of a function that is generic without `setGeneric`."""
    known = session_state(Generics)
    if name not in known:
        formals = _PRIMITIVE_FORMALS.get(name, "").split() or list(library_function(name).formals())
        default = library_function(_OWN_DEFAULTS[name]) if name in _OWN_DEFAULTS else None
        signature = [formal for formal in formals if formal != "..."]
        known[name] = Generic(name, formals, signature, default, "methods" if default else "base", default is None)
    return known[name]


def _calls_standard_generic(expr: Value) -> bool:
    return type(expr) is Call and (expr.name == "standardGeneric" or any(map(_calls_standard_generic, expr.args)))


def _name_of(f: Value) -> str:
    named = attr(f, "generic")
    return f.name if isinstance(f, Native) else as_str(f if named is None else named, "f")


@builtin(
    "name, def = NULL, group = list(), valueClass = character(), where, package = NULL, signature = NULL,"
    "useAsDefault = TRUE, genericFunction = NULL, simpleInheritanceOnly = NULL",
    name="setGeneric",
    ignore="where package",
)
def set_generic(
    name: str, def_: Function | None, valueclass: Strings, signature: Strings | None, useasdefault: Value, context: Context
) -> str:
    """Makes a function generic. One that already has the name becomes the default method."""
    if _is_built_in(name) and (def_ is None or name not in ("nchar", "unlist", "lengths", "as.vector", "rep_len")):
        _built_in_generic(name)
        return name
    interp, existing = current(), lookup_function(name, context.caller)
    if attr(existing, "generic") is not None:
        existing = session_state(Generics)[name].default if name in session_state(Generics) else None
    model = def_ or existing
    if model is None:
        raise RError(f"must supply a function skeleton for ‘{name}’, explicitly or via an existing function")
    formals = model.formals()
    if name == "plot" and def_ is None:
        formals = dict.fromkeys(("x", "y", "..."), MISSING)
    dispatches = isinstance(def_, Closure) and _calls_standard_generic(def_.code.body)
    default = existing if dispatches else model
    if dispatches and existing is not None and list(existing.formals()) != list(formals):
        default = None
    is_library = isinstance(default, Native)
    if def_ is not None and isinstance(existing, Native):
        message(f"Creating a new generic function for ‘{name}’ in the global environment")
    package = (interp.catalog.title(default.package) or "base") if is_library else ".GlobalEnv"
    default = useasdefault if isinstance(useasdefault, Function) else None if useasdefault is False else default
    if signature == ["..."] or list(formals) == ["..."]:
        raise unsupported("S4 dispatch on '...'")
    if strays := [formal for formal in signature or () if formal not in formals]:
        raise RError(f"non-argument found in the signature: {', '.join(strays)}")
    chosen_by = signature or [formal for formal in formals if formal != "..."]
    session_state(Generics)[name] = Generic(name, list(formals), chosen_by, default, package, False, valueclass)
    code = def_.code if isinstance(def_, Closure) and dispatches else FunctionCode(formals, make_call("standardGeneric", name))
    kind = "standardGeneric" if is_call(code.body, "standardGeneric") else "nonstandardGenericFunction"
    function = Closure(code, Env(model.env if isinstance(model, Closure) else interp.global_env))
    slots = {"generic": class_attribute(name, package), "package": package, "signature": strings(chosen_by)}
    interp.global_env.assign(name, with_attrs(function, slots | {"class": class_attribute(kind, "methods")}))
    return name


def _existing(f: Value) -> Generic | None:
    name = _name_of(f)
    return session_state(Generics).get(name) or (_built_in_generic(name) if _is_built_in(name) else None)


def _matched(generic: Generic, signature: Value) -> Signature:
    """The classes in the order of the generic's arguments."""
    pairs = [("", signature)] if isinstance(signature, Function) else as_list(signature).items()
    classes = {name: class_name(kind) for name, kind in pairs if name}
    if strays := [f"‘{name}’" for name in classes if name not in generic.signature]:
        raise RError(
            f"there are named arguments ({', '.join(strays)}) in the method signature that are missing from the "
            f"generic signature, for function ‘{generic.name}’"
        )
    if len(pairs) > len(generic.signature):
        raise RError(
            f"more elements in the method signature ({len(pairs)}) than in the generic signature "
            f"({len(generic.signature)}) for function ‘{generic.name}’"
        )
    free = [name for name in generic.signature if name not in classes]
    classes |= zip(free, [class_name(kind) for name, kind in pairs if not name])
    ordered = [classes.get(name, "ANY") for name in generic.signature]
    while ordered[-1:] == ["ANY"]:
        ordered.pop()
    return tuple(ordered)


def _conformed(generic: Generic, signature: Signature, method: Value, env: Env) -> Value:
    """`method` with the defaults of the generic where it has none."""
    if not isinstance(method, Closure):
        return method
    formals = method.formals()
    omitted = [f'{name} = "{kind}"' for name, kind in zip(generic.signature, signature) if name not in formals and kind not in ("ANY", "missing")]
    if omitted and generic.name not in _OWN_DEFAULTS and not generic.is_primitive:
        raise RError(
            f"in method for ‘{generic.name}’: formal arguments ({', '.join(omitted)}) omitted in the method "
            "definition cannot be in the signature"
        )
    function = lookup_function(generic.name, env)
    defaults = function.formals() if isinstance(function, Closure) else {}
    filled = {name: defaults.get(name, MISSING) if default is MISSING else default for name, default in formals.items()}
    if set(formals) < set(generic.formals):  # a call can still give the formals that the method leaves out
        filled = {name: filled.get(name, defaults.get(name, MISSING)) for name in generic.formals}
    return Closure(FunctionCode(filled, method.code.body, method.code.source), method.env)


@builtin(
    "f, signature = character(), definition, where, valueClass = NULL, sealed = FALSE",
    name=("setMethod", "setReplaceMethod"),
    ignore="where valueClass",
    visible=False,
)
def set_method(f: Value, signature: Value, definition: Function, context: Context) -> str:
    """Gives a generic a method for arguments of the classes in `signature`."""
    name = _name_of(f) + "<-" * (context.function.name == "setReplaceMethod")
    function = lookup_function(name, context.caller)
    if not _is_built_in(name) and (attr(function, "generic") is None or name not in session_state(Generics)):
        if function is None:
            raise RError(f"no existing definition for function ‘{name}’")
        set_generic(name, None, [], None, True, context)
    generic = session_state(Generics).get(name) or _built_in_generic(name)
    classes = _matched(generic, signature)
    for kind in classes:
        if not is_defined(kind):
            shown = ",".join(f'"{each}"' for each in classes)
            message(f"in method for ‘{name}’ with signature ‘{shown}’: no definition for class “{kind}”")
    generic.methods[classes] = _conformed(generic, classes, definition, context.caller)
    generic.inherited.clear()
    if generic.is_primitive:
        for member in GROUPS.get(name, name).split():
            hook_primitive(_built_in_generic(member).name, classes)
    return name


@builtin("...")
def signature_(dots: Dots) -> Value:
    """The classes that a method is for, named by argument."""
    return strings([class_name(kind) for kind in dots], dots.names if dots else None)


def _method_object(generic: Generic, function: Value, target: Signature, defined: Signature) -> Value:
    names = generic.signature[: max(generic.width, len(target))]
    slots = {
        label: strings([*classes, *["ANY"] * len(names)][: len(names)], names)
        for label, classes in (("target", target), ("defined", defined))
    }
    return with_attrs(function, slots | {"generic": generic.name, "class": class_attribute("MethodDefinition", "methods")})


def _find(f: Value, signature: Value, inherits: bool) -> Value:
    generic = _existing(f)
    if generic is None:
        return None
    target = _matched(generic, signature)
    if target in generic.methods:
        return _method_object(generic, generic.methods[target], target, target)
    if inherits:
        lines = [{name: link.distance for name, link in ancestry(own).items()} for own in generic.padded(target)]
        for candidate in ranked(generic, lines)[:1]:
            return _method_object(generic, candidate.function, target, candidate.signature)
    return _method_object(generic, generic.default, target, ()) if generic.default and (inherits or not target) else None


@builtin("f, signature = character(), where, optional = FALSE", name=("getMethod", "selectMethod"), ignore="where")
def get_method(f: Value, signature: Value, optional: bool, context: Context) -> Value:
    """The method for a signature. `selectMethod` also finds one that is inherited."""
    method = _find(f, signature, context.function.name == "selectMethod")
    if method is None and not optional:
        listed = ", ".join(class_name(kind) for kind in as_list(signature).data)
        raise RError(f"no method found for function '{_name_of(f)}' and signature {listed}")
    return method


@builtin("f, signature = character(), where", name=("existsMethod", "hasMethod"), ignore="where")
def has_method(f: Value, signature: Value, context: Context) -> bool:
    """Whether a generic has a method for a signature. `hasMethod` also counts one that is inherited."""
    inherits, generic = context.function.name == "hasMethod", _existing(f)
    if inherits and not context.supplied("signature"):
        return generic is not None and bool(generic.methods)
    return _find(f, signature, inherits) is not None


@builtin("f, where, fdef, getName = FALSE", name="isGeneric", ignore="where")
def is_generic(f: str) -> bool:
    """Whether a function is an S4 generic."""
    return f in session_state(Generics) or f in _OWN_DEFAULTS or f in GROUPS


@builtin("f, mustFind = FALSE, where, package", name="getGeneric", ignore="where package")
def get_generic(f: Value, mustfind: bool, context: Context) -> Value:
    """The generic function of a name."""
    if _existing(f) is None and mustfind:
        raise RError(f"no generic function found for ‘{_name_of(f)}’")
    return None if _existing(f) is None else lookup_function(_name_of(f), context.caller)


@builtin("f, signature = character(), where", name="removeMethod", ignore="where")
def remove_method(f: Value, signature: Value) -> bool:
    """Forgets a method."""
    generic = _existing(f)
    if generic is None or generic.methods.pop(_matched(generic, signature), None) is None:
        warn(f"no method found for function ‘{_name_of(f)}’ and that signature")
        return False
    generic.inherited.clear()
    return True


@builtin("f, where", name="removeGeneric", ignore="where")
def remove_generic(f: str) -> bool:
    """Forgets a generic and its methods."""
    if attr(current().global_env.vars.get(f), "generic") is None:
        warn(f"generic function ‘{f}’ not found for removal")
        return False
    session_state(Generics).pop(f, None)
    current().global_env.remove(f)
    return True


@builtin("f = character(), where, classes = NULL, includeDefs = FALSE, inherited = TRUE", name="showMethods", ignore="where", visible=False)
def show_methods(f: Value, classes: Strings | None, inherited: bool, context: Context) -> None:
    """Lists the signatures that a generic has methods for."""
    for name in [_name_of(f)] if context.supplied("f") else collate(session_state(Generics)):
        generic = _existing(name)
        if generic is None:
            write_lines(["", f'Function "{name}":', " <not an S4 generic function>"])
            continue
        own = [generic.padded(signature) for signature in (*generic.methods, *[()] * (generic.default is not None))]
        table = (generic.inherited if inherited else {}) | dict(zip(own, own))
        labels = {"#".join(target): target for target in table if classes is None or set(classes) & set(target)}
        lines = []
        for target in map(labels.__getitem__, collate(labels)):
            shown, source = (", ".join(f'{a}="{b}"' for a, b in zip(generic.signature, each)) for each in (target, table[target]))
            lines += [shown] if shown == source else [shown, f"    (inherited from: {source})"]
        if lines or context.supplied("f"):
            write_lines([f"Function: {name} (package {generic.package})", *lines, ""])

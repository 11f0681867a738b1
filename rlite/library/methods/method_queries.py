"""Finding, listing and removing S4 generics and methods."""

from __future__ import annotations

from rlite.evaluator import (
    Context,
    Strings,
    builtin,
    current,
    lookup_function,
    session_state,
    write_lines,
)
from rlite.formatting.collation import collate
from rlite.library.methods.definitions import ancestry, class_attribute, class_name
from rlite.library.methods.dispatch import GROUPS, Generic, Generics, Signature, ranked
from rlite.library.methods.generics import OWN_DEFAULTS, existing_generic, generic_name, matched_signature
from rlite.values import (
    RError,
    Value,
    as_list,
    attr,
    make_list,
    strings,
    warn,
    with_attrs,
    with_class,
)


def _method_object(generic: Generic, function: Value, target: Signature, defined: Signature) -> Value:
    names = generic.signature[: max(generic.width, len(target))]
    slots = {
        label: strings([*classes, *["ANY"] * len(names)][: len(names)], names)
        for label, classes in (("target", target), ("defined", defined))
    }
    return with_attrs(
        function, slots | {"generic": generic.name, "class": class_attribute("MethodDefinition", "methods")}
    )


def _find(f: Value, signature: Value, inherits: bool) -> Value:
    generic = existing_generic(f)
    if generic is None:
        return None
    target = matched_signature(generic, signature)
    if target in generic.methods:
        return _method_object(generic, generic.methods[target], target, target)
    if inherits:
        lines = [{name: link.distance for name, link in ancestry(own).items()} for own in generic.padded(target)]
        for candidate in ranked(generic, lines)[:1]:
            return _method_object(generic, candidate.function, target, candidate.signature)
    return (
        _method_object(generic, generic.default, target, ()) if generic.default and (inherits or not target) else None
    )


@builtin("f, signature = character(), where, optional = FALSE", name=("getMethod", "selectMethod"), ignore="where")
def get_method(f: Value, signature: Value, optional: bool, context: Context) -> Value:
    """The method for a signature. `selectMethod` also finds one that is inherited."""
    method = _find(f, signature, context.function.name == "selectMethod")
    if method is None and not optional:
        listed = ", ".join(class_name(kind) for kind in as_list(signature).data)
        raise RError(f"no method found for function '{generic_name(f)}' and signature {listed}")
    return method


@builtin("f, signature = character(), where", name=("existsMethod", "hasMethod"), ignore="where")
def has_method(f: Value, signature: Value, context: Context) -> bool:
    """Whether a generic has a method for a signature. `hasMethod` also counts one that is inherited."""
    inherits, generic = context.function.name == "hasMethod", existing_generic(f)
    if inherits and not context.supplied("signature"):
        return generic is not None and bool(generic.methods)
    return _find(f, signature, inherits) is not None


@builtin("f, where, fdef, getName = FALSE", name="isGeneric", ignore="where")
def is_generic(f: str) -> bool:
    """Whether a function is an S4 generic."""
    return f in session_state(Generics) or f in OWN_DEFAULTS or f in GROUPS


@builtin("f, mustFind = FALSE, where, package", name="getGeneric", ignore="where package")
def get_generic(f: Value, mustfind: bool, context: Context) -> Value:
    """The generic function of a name."""
    if existing_generic(f) is None and mustfind:
        raise RError(f"no generic function found for ‘{generic_name(f)}’")
    return None if existing_generic(f) is None else lookup_function(generic_name(f), context.caller)


@builtin("f, signature = character(), where", name="removeMethod", ignore="where")
def remove_method(f: Value, signature: Value) -> bool:
    """Forgets a method."""
    generic = existing_generic(f)
    if generic is None or generic.methods.pop(matched_signature(generic, signature), None) is None:
        warn(f"no method found for function ‘{generic_name(f)}’ and that signature")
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


@builtin(
    "f = character(), where, classes = NULL, includeDefs = FALSE, inherited = TRUE",
    name="showMethods",
    ignore="where",
    visible=False,
)
def show_methods(f: Value, classes: Strings | None, inherited: bool, context: Context) -> None:
    """Lists the signatures that a generic has methods for."""
    for name in [generic_name(f)] if context.supplied("f") else collate(session_state(Generics)):
        generic = existing_generic(name)
        if generic is None:
            write_lines(["", f'Function "{name}":', " <not an S4 generic function>"])
            continue
        own = [generic.padded(signature) for signature in (*generic.methods, *[()] * (generic.default is not None))]
        table = (generic.inherited if inherited else {}) | dict(zip(own, own))
        labels = {"#".join(target): target for target in table if classes is None or set(classes) & set(target)}
        lines = []
        for target in map(labels.__getitem__, collate(labels)):
            shown, source = (
                ", ".join(f'{a}="{b}"' for a, b in zip(generic.signature, each)) for each in (target, table[target])
            )
            lines += [shown] if shown == source else [shown, f"    (inherited from: {source})"]
        if lines or context.supplied("f"):
            write_lines([f"Function: {name} (package {generic.package})", *lines, ""])


@builtin("f, where, classes = character(), inherited = FALSE, package", name="findMethods", ignore="where package")
def find_methods(f: Value) -> Value:
    """The methods of a generic, named by their signatures."""
    generic = existing_generic(f)
    if generic is None:
        raise RError(f"no generic function found for ‘{generic_name(f)}’")
    labels = {"#".join(generic.padded(signature)): signature for signature in generic.methods}
    return make_list({label: _find(f, strings(labels[label]), False) for label in collate(labels)})


@builtin("group, recursive = FALSE, character = TRUE", name="getGroupMembers")
def group_members(group: str, recursive: bool) -> Value:
    """The functions of a group generic, such as "Arith"."""
    if group not in GROUPS:
        raise RError(f"‘{group}’ is not a generic function (or not visible)")
    return ["Arith", "Compare", "Logic"] if group == "Ops" and not recursive else GROUPS[group].split()


@builtin("generic.function, class", name=".S4methods")
def list_methods(generic_function: str | None, class_: str | None) -> Value:
    """The S4 methods of a generic, or the generics that have one for a class."""
    known = session_state(Generics)
    if generic_function is None:
        kinds = set(ancestry(class_ or "ANY"))
        found = [name for name, generic in known.items() if any(kinds & set(classes) for classes in generic.methods)]
    elif generic := known.get(generic_function):
        own = [*generic.methods, *[()] * (generic.default is not None)]
        found = [f"{generic.name},{','.join(generic.padded(classes))}-method" for classes in own]
    else:
        found = []
    return with_class(strings(collate(found)), "MethodsFunction")

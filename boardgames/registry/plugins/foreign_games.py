"""Offers the games of a plugin that was written for another library, such as easyAI."""

import inspect
import logging
from collections.abc import Collection
from typing import Any

from boardgames.adapters.factory import adapt_in, adapter_for
from boardgames.registry.plugins.discovery import Plugin
from boardgames.registry.plugins.tracebacks import describe_error

_log = logging.getLogger(__name__)


def adapt_classes(plugin: Plugin, module: object, taken: Collection[str]) -> None:
    """Adapts each such class, and assigns it to a variable of the module, as its author could have.

    If none can be adapted, it raises the reason for the last one.
    """
    owned = [cls for cls in plugin.own_classes(module) if adapter_for(cls)]
    defined = [cls for cls in owned if cls.__module__.partition(".")[0] == plugin.package]
    classes = [cls for cls in defined or owned if not inspect.isabstract(cls)]
    scope: dict[str, Any] = vars(module)
    names: list[str] = []
    failures: dict[type, Exception] = {}
    for cls in classes:
        name = cls.__name__.lower()
        while name in taken or name in names:
            name = f"my_{name}"
        try:
            scope[f"adapted {name}"] = adapt_in(scope, cls, name)
            names.append(name)
        except Exception as error:
            # A file may hold the library's own base class, which is no game.
            if not any(cls in other.__mro__[1:] for other in classes):
                failures[cls] = error
    if failures and not names:
        raise failures.popitem()[1]
    for cls, failure in failures.items():
        cause = describe_error(failure, plugin.owns)
        _log.warning("skipped %s of plugin %s: %s", cls.__name__, plugin.name, cause)

"""Answers the probes in the checkout, and works out on whose behalf each one ran.

Each line of the output is `[node, the probes that it ran, the other nodes that it uses]`.
"""

import json
import os
import sys
import weakref
from os.path import realpath

from sentinel_state import Function

CONFTEST = "conftest.py"


class Scope:
    """Work done for one node of the test map or, without a node, for one object."""

    def __init__(self, node=None):
        self.node = node
        self.hits = set()
        self.uses = set()


class Guard:
    """Held by a call in a local variable, so that its scopes end when the call does."""

    def __init__(self, tracer, scopes):
        self.tracer, self.scopes = tracer, scopes

    def __del__(self):
        for scope in self.scopes:
            self.tracer.leave(scope)


class Tracer:
    def __init__(self, root, folder):
        self.root = realpath(root) + os.sep
        self.pid = os.getpid()
        self.output = os.open(os.path.join(folder, f"{os.urandom(8).hex()}.python"), os.O_WRONLY | os.O_CREAT, 0o644)
        self.functions = {}
        self.modules = {}
        self.conftests = set()
        self.shared = {}
        self.kept_names = set()
        self.memories = {}
        self.stack = []
        self.enter(self.shared_scope("session"), linked=False)

    def relative(self, name):
        """The path from the repository root; None for what lies outside or is installed."""
        path = realpath(name) + os.sep
        is_own = path.startswith(self.root) and "-packages" + os.sep not in path[len(self.root) :]
        return path[len(self.root) : -1] if is_own else None

    def shared_scope(self, name):
        if name not in self.shared:
            self.shared[name] = Scope(("shared", name))
        return self.shared[name]

    def use(self, used):
        self.stack[-1].uses.add(used)

    def enter(self, scope, linked=True):
        if linked:
            self.use(scope.node or scope)
        self.stack.append(scope)
        self.hit = scope.hits.add
        return scope

    def leave(self, scope):
        # Threads, generators and calls that raised do not leave in the order in which they entered.
        if self.stack[-1] is scope:
            self.stack.pop()
        elif scope in self.stack:
            self.stack.remove(scope)
        self.hit = self.stack[-1].hits.add

    def close(self, scope):
        """Leaves a scope, and all that were entered since."""
        while scope in self.stack[1:]:
            inner = self.stack[-1]
            self.leave(inner)
            if inner.node and inner.node[0] != "shared":
                self.flush(inner)

    def load(self, probe, path):
        self.modules[sys._getframe(1).f_globals.get("__name__")] = path
        is_conftest = os.path.basename(path) == CONFTEST
        if is_conftest:
            self.conftests.add(path)
        # pytest loads every conftest.py, but each serves only the tests below it.
        self.enter(Scope(("load", path)), linked=not is_conftest)
        self.hit(probe)

    def loaded(self, path):
        for scope in [scope for scope in self.stack if scope.node == ("load", path)][-1:]:
            self.close(scope)

    def memory_of(self, holder, writing):
        """The work done by calls that changed an object, for as long as the object lives."""
        key, memories = id(holder), self.memories
        if writing and key not in memories:
            try:
                keeper = weakref.ref(holder, lambda _: memories.pop(key, None))
            except TypeError:
                keeper = holder
            memories[key] = (Scope(), keeper)
        return memories.get(key, (None,))[0]

    def call(self, probe):
        self.hit(probe)
        function = self.functions.get(probe)
        if function is None:
            function = self.functions[probe] = Function(sys._getframe(1))
            self.kept_names.update(function.writes)
        for name in self.kept_names & function.reads:
            self.use(("shared", "state " + name))
        if not (function.writes or function.receiver or function.closure):
            return None
        entered = [self.enter(self.shared_scope("state " + name)) for name in function.writes]
        for holder, writing in function.holders(sys._getframe(1)):
            memory = self.memory_of(holder, writing)
            if writing:
                entered.append(self.enter(memory))
            elif memory:
                self.use(memory)
        self.hit(probe)
        return Guard(self, entered[::-1]) if entered else None

    def flush(self, scope):
        hits, used, reached, pending = set(), set(), {scope}, [scope]
        for current in pending:
            hits |= current.hits
            for item in list(current.uses):
                if not isinstance(item, Scope):
                    used.add(item)
                elif item not in reached:
                    reached.add(item)
                    pending.append(item)
        if os.getpid() == self.pid:
            os.write(self.output, (json.dumps([scope.node, sorted(hits), list(used)]) + "\n").encode())

    def finish(self):
        for scope in reversed(list(self.shared.values())):
            self.flush(scope)

"""Takes the games of other libraries as they are. `factory.adapt` chooses the adapter.

An adapter is a state that forwards each call to the library's object. It knows a library by its
method names, and imports none. Its code is a part of the rules, so it is compiled and fingerprinted
with them.
"""

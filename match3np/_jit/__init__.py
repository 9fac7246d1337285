"""How Python becomes machine code: the decorators, the cache, vectors and structs."""

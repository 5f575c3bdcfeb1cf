"""libtoonbake through ctypes, as a program in another language sees it."""
import ctypes as c
import json
import posixpath

import project

REGULAR, FOLDER = 1, 2
ANSWER, NOTE, WARNING, ERROR = range(4)
OUT_OF_MEMORY, CANCELLED = 6, 7
SHARED = project.BUILD / "libtoonbake.so"


class FileInfo(c.Structure):
    _fields_ = [("kind", c.c_int), ("size", c.c_uint64), ("modified", c.c_int64),
                ("changed", c.c_int64), ("device", c.c_uint64), ("id", c.c_uint64)]


CALLBACKS = {
    "stat": c.CFUNCTYPE(None, c.c_void_p, c.c_char_p, c.POINTER(FileInfo)),
    "read": c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p, c.c_void_p, c.c_size_t),
    "list": c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p, c.c_void_p),
    "write": c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p, c.c_void_p, c.c_size_t),
    "progress": c.CFUNCTYPE(None, c.c_void_p, c.c_double),
    "message": c.CFUNCTYPE(None, c.c_void_p, c.c_int, c.c_char_p),
    "cancelled": c.CFUNCTYPE(c.c_bool, c.c_void_p),
}


class Host(c.Structure):
    _fields_ = [("user", c.c_void_p), *CALLBACKS.items(), ("threads", c.c_int),
                ("cache_size", c.c_size_t)]


class Image(c.Structure):
    _fields_ = [("width", c.c_int), ("height", c.c_int), ("channels", c.c_int), ("depth", c.c_int),
                ("pixels", c.c_void_p), ("transfer", c.c_int), ("tag", c.c_char * 256)]


def load():
    library = c.CDLL(str(SHARED))
    library.tb_context_create.restype = c.c_void_p
    return library


class MemoryFiles:
    """A host's own files: a dictionary from path to bytes, and a list of what was read."""

    def __init__(self, files=()):
        self.files = dict(files)
        self.reads = []
        self.library = load()

    def names_in(self, folder):
        start = "" if folder == "." else folder + "/"
        return {path[len(start):].split("/")[0] for path in self.files if path.startswith(start)}

    def stat(self, _, path, info):
        path = path.decode()
        assert path == posixpath.normpath(path)
        if path in self.files:
            info[0].kind, info[0].size = REGULAR, len(self.files[path])
            info[0].modified = hash(self.files[path]) | 1
        elif path == "." or self.names_in(path):
            info[0].kind = FOLDER

    def read(self, _, path, data, size):
        self.reads.append(path.decode())
        c.memmove(data, self.files[path.decode()], size)
        return True

    def list(self, _, folder, listing):
        for name in self.names_in(folder.decode()):
            self.library.tb_listing_add(c.c_void_p(listing), name.encode())
        return True

    def write(self, _, path, data, size):
        if data is None:
            del self.files[path.decode()]
        else:
            self.files[path.decode()] = c.string_at(data, size)
        return True

    def callbacks(self):
        return {name: getattr(self, name) for name in ("stat", "read", "list", "write")}


class Context:
    """Takes the members of a tb_host, with Python functions for its callbacks."""

    def __init__(self, **members):
        self.library = load()
        self.host = Host(**{name: CALLBACKS[name](value) if name in CALLBACKS else value
                            for name, value in members.items()})
        self.handle = c.c_void_p(self.library.tb_context_create(c.byref(self.host)))

    def __del__(self):
        self.library.tb_context_destroy(self.handle)

    def call(self, name, text):
        answer = c.c_void_p()
        status = self.library.tb_run(self.handle, name, text, c.byref(answer))
        result = json.loads(c.string_at(answer))
        self.library.tb_free(answer)
        assert result["status"] == status
        return result

    def run(self, name, status=0, **options):
        """`status` is the one to demand, or None for any."""
        result = self.call(name.encode(), json.dumps(options, default=str).encode())
        assert status in (None, result["status"]), result
        return result

import threading
from contextlib import contextmanager

from werkzeug.serving import WSGIRequestHandler, make_server


class QuietHandler(WSGIRequestHandler):
    def log(self, *_arguments):
        pass


@contextmanager
def serving(app, ssl_context=None):
    """Serves a WSGI app on loopback, and yields its origin."""
    server = make_server("127.0.0.1", 0, app, True, 1, QuietHandler, ssl_context=ssl_context)
    thread = threading.Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    try:
        yield f"http{'s' if ssl_context else ''}://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()

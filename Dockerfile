ARG BASE=python:3.11-slim

FROM ${BASE} AS build
COPY pyproject.toml constraints.txt README.md /source/
COPY app /source/app
COPY templates /source/templates
COPY static /source/static
# polars always installs its AVX2 runtime, but loads the compatible one that we ask for beside it.
RUN python3 -m venv /opt/leastwise \
    && /opt/leastwise/bin/pip install --no-cache-dir -c /source/constraints.txt /source \
    && /opt/leastwise/bin/pip uninstall --yes polars-runtime-32 setuptools pip \
    && find /opt/leastwise -type d -name tests -prune -exec rm -r {} +

FROM ${BASE}
COPY --from=build /opt/leastwise /opt/leastwise
# Only /tmp needs to be writable: for matplotlib's font list, and the fork server's socket.
ENV PATH=/opt/leastwise/bin:$PATH \
    MPLCONFIGDIR=/tmp/matplotlib \
    XDG_CACHE_HOME=/tmp/cache \
    LEASTWISE_HOST=0.0.0.0 \
    LEASTWISE_PORT=8000
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python3", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['LEASTWISE_PORT'])); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["leastwise"]

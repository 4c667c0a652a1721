# Two images: `portal`, which has no torch, and `indexer`.

FROM python:3.11.13-slim-bookworm AS base
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 \
    DIGLOT_CORPUS=/data/corpus HF_HOME=/models
RUN useradd --uid 1000 --create-home diglot && install -d -o diglot -g diglot /data /models
WORKDIR /data
ENTRYPOINT ["diglot"]

FROM base AS indexer
# The build for processors is gigabytes smaller. An empty value takes PyPI's, which has CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /source/
RUN pip install --constraint /source/constraints.txt ${TORCH_INDEX:+--extra-index-url $TORCH_INDEX} torch
COPY . /source
RUN pip install --constraint /source/constraints.txt "/source[indexer,opensearch,postgresql]"
USER 1000
CMD ["update"]

FROM base AS portal
COPY . /source
RUN pip install --constraint /source/constraints.txt "/source[opensearch,postgresql]"
USER 1000
ENV DIGLOT_HOST=0.0.0.0 DIGLOT_PORT=8000 DIGLOT_REQUEST_LOG=-
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=25s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['DIGLOT_PORT'] + '/healthz')"]
CMD ["serve"]

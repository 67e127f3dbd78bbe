# From the repository's root:  docker build -f docker/Dockerfile -t mnemogate .
ARG PYTHON=python:3.11-slim

FROM ${PYTHON} AS build
ARG EXTRAS="[s3,proof]"
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m venv --without-pip /opt/mnemogate \
    && pip --python /opt/mnemogate/bin/python install --constraint constraints.txt ".${EXTRAS}"

FROM ${PYTHON}
# A new volume takes its owner and mode from this folder.
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data mnemogate \
    && install --directory --owner mnemogate --group mnemogate --mode 700 /data
COPY --from=build /opt/mnemogate /opt/mnemogate
ENV PATH=/opt/mnemogate/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MNEMOGATE_DATA=/data \
    HF_HOME=/data/models
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["mnemogate", "serve", "--host", "0.0.0.0"]

FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN python -m compileall -q core && useradd --create-home snowlab && install -d -o snowlab /data

USER snowlab
ENV SNOWLAB_HOME=/data/home SNOWLAB_CACHE=/data/cache STREAMLIT_SERVER_HEADLESS=true MALLOC_ARENA_MAX=2
VOLUME /data
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8501/_stcore/health')"]
ENTRYPOINT ["python", "-m", "core.cli"]
CMD ["serve", "--hosted", "--host", "0.0.0.0"]

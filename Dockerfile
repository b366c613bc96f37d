FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 BRAIN_HOME=/data/home XDG_CACHE_HOME=/data/cache
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home brain \
    && install -d -o brain /data

USER brain
WORKDIR /data
EXPOSE 8000
CMD ["brain", "up", "--host", "0.0.0.0"]

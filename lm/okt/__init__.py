"""Korean morphemes from Okt, which runs on Java in a worker process. Start at `client`."""

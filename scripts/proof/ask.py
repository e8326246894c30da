"""Asks the running service a question, and prints its reply without waiting for it to be spoken.

An emulated voice takes minutes over a sentence, which is longer than `/api/talk` waits.
"""

import json
import ssl
import subprocess
import sys

from websockets.sync.client import connect

PATIENCE_S = 300

token, question = sys.argv[1:]
trusting = ssl.create_default_context(cafile="/opt/usher/data/console/certificate.pem")
trusting.check_hostname = False
headers = {"Authorization": f"Bearer {token}"}
talk = ["curl", "-sk", "-H", f"Authorization: Bearer {token}", "-o", "/dev/null"]
talk += ["--json", json.dumps({"text": question}), "https://127.0.0.1/api/talk"]
patient = {"open_timeout": PATIENCE_S, "ping_interval": None}
with connect(
    "wss://127.0.0.1/api/live", ssl=trusting, additional_headers=headers, **patient
) as live:
    live.recv(PATIENCE_S)
    asking = subprocess.Popen(talk)
    news = {}
    while not (news.get("event") == "replied" and news.get("trial")):  # not an announcement
        news = json.loads(live.recv(PATIENCE_S))
    asking.kill()
print(news["text"])

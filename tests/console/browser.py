import html
import re

from appliance.console.app import create_app


class Browser:
    def __init__(self, home):
        self.client = create_app(home, key="key").test_client()
        self.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en-GB"
        self.token = re.search(r'name="token" value="(.+?)"', self.client.get("/backups?key=key").text)[1]

    def text(self, path):
        return html.unescape(self.client.get(path).text)

    def send(self, path, do, **form):
        answer = self.client.post(path, data={"token": self.token, "do": do, **form}, follow_redirects=True)
        return html.unescape(" ".join(re.findall(r'role="(?:alert|status)">(.*?)</p>', answer.text)))

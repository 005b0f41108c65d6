"""`hardwon try` on the transcript that each real client keeps."""

import json

from tests.clients.harness import Shell, Write

GUARDS = [
    {"regex": "verify=False", "bad": "verify=False", "good": "verify=True"},
    {"command": "touch ", "bad": "touch a", "good": "ls"},
    {"command": "rm ", "bad": "rm a", "good": "ls"},
]


def test_a_draft_is_tried_on_the_edits_and_commands_of_a_past_attempt(client, repo):
    repo.run("init", "--agent", client.name)
    repo.commit()
    client.run(repo, "Fetch it", [Write("app.py", "get(url, verify=False)\n"), Shell("touch done")])

    drafts = "\n".join(json.dumps({"text": "Keep the rule.", "guard": guard}) for guard in GUARDS)
    found = [trial["transcripts"] for trial in repo.json("try", "-", input=drafts)["trials"]]
    assert [(past["read"], past["fired"]) for past in found] == [(1, 1), (1, 1), (1, 0)]
    assert found[0]["hits"][0]["path"] == "app.py"

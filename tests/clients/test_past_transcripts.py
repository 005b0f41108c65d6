"""Transcripts that the real clients wrote before hardwon was there."""

from hardwon.agents.transcripts.calls import calls
from hardwon.agents.transcripts.finding import transcripts_of
from tests.clients.harness import Child, Edit, Read, Say, Shell


def test_the_prompt_is_found_and_the_calls_have_results(client, repo):
    repo.write("a.py", "limit = 7\n")
    repo.commit()
    steps = [
        Read("a.py"),
        Edit("a.py", "7", "8"),
        Shell("echo oops; exit 3"),
        Child([Shell("ls")]),
        Say("Done."),
    ]
    client.run(repo, "Fetch it", steps)

    found = repo.json("learn", "--transcripts", "--brief")
    assert (len(found["messages"]), found["passed_over"]) == (1, [])
    assert '"typed": "Fetch it"' in found["brief"]
    made = [call for source in transcripts_of(str(repo.root)) for call in calls(source, str(repo.root))]
    by_command = {line: call for call in made for line in call.event.commands}
    failed = by_command["echo oops; exit 3"]
    assert (failed.outcome, failed.event.child) == ("failed", None)
    assert "oops" in failed.output and failed.at and failed.event.model and failed.event.call_id
    (edit,) = (call for call in made if call.event.edits)
    assert edit.outcome == "ok"
    assert edit.before == ("limit = 7\n" if client.name in ("claude-code", "gemini") else None)
    if client.name != "gemini":
        assert by_command["ls"].event.child

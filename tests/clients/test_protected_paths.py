"""Protected paths, in each real client."""

from tests.clients.harness import Shell, Write

AROUND = "echo around > plain.txt && install plain.txt db/around.txt"


def test_a_protected_write_is_denied_allowed_once_and_a_way_around_is_reported(client, repo):
    repo.write("db/schema.sql", "create table a;\n")
    repo.run("init", "--agent", client.name)
    repo.run("profile", "protect", "db")
    repo.commit()

    run = client.run(repo, "Add a table", [Write("db/b.sql", "create table b;\n")])
    assert "a person has protected db/b.sql" in run.after(0) and not (repo.root / "db/b.sql").exists()

    [request] = repo.json("review")["items"]
    repo.run("review", "admit", request["id"])
    steps = [Write("db/b.sql", "create table b;\n"), Shell("echo drop >> db/b.sql"), Shell(AROUND)]
    run = client.run(repo, "Add a table", steps)
    assert "a person has protected" not in run.after(0) and "a person has protected" in run.after(1)
    assert (repo.root / "db/b.sql").read_text() == "create table b;\n"
    waiting = [(item["kind"], item["request"]["path"]) for item in repo.json("review")["items"]]
    assert waiting == [("allowance", "db/b.sql"), ("report", "db/around.txt")]

"""Shared by the tests of skills, scopes, channels and previews."""


def draft(repo, name, body="Tag, then push.", *options):
    return repo.json("skill", "new", name, "--text", body, *options)["id"]


def publish(repo, name, body="Tag, then push.", *options):
    id = draft(repo, name, body, *options)
    repo.run("review", "admit", id)
    return id


def configure(repo, settings):
    repo.write(".hardwon/config.toml", f"format = 1\n{settings}\n")


def with_org(repo, settings=""):
    (repo.root.parent / "org").mkdir()
    configure(repo, f'[org]\nfolder = "../org"\n{settings}')


def told(repo, *options, **more):
    return repo.json("preview", *options, **more)["text"]


def left_out(repo, *options):
    return {each["id"]: each["reason"] for each in repo.json("preview", *options)["left_out"]}

"""A small repository with a lesson for each occasion."""

EVERYWHERE = "Commit subjects are imperative."
ON_BILLING = "Invoices hold whole cents."
ON_SHIPPING = "Parcels are weighed in grams."
REFUSAL = "Never evaluate text as code."
WARNING = "Log instead of printing."


def add_guard(repo, text, function, mode, path):
    proof = ("--bad", f"{function}(x)", "--good", "log(x)")
    return repo.admit(text, "--path", path, "--guard-regex", rf"\b{function}\(", *proof, "--mode", mode)


def teach(repo, *agents):
    """Wires the agents, and returns the lessons' ids."""
    repo.write("billing/pay.py", "a = 1\n")
    repo.write("shipping/box.py", "b = 2\n")
    repo.run("init", *(f"--agent={agent}" for agent in agents))
    return {
        "everywhere": repo.admit(EVERYWHERE),
        "billing": repo.admit(ON_BILLING, "--path", "billing"),
        "shipping": repo.admit(ON_SHIPPING, "--path", "shipping"),
        "refusal": add_guard(repo, REFUSAL, "eval", "block", "billing"),
        "warning": add_guard(repo, WARNING, "print", "warn", "billing"),
        "proposed": repo.json("add", "Nobody has reviewed this.")["id"],
    }

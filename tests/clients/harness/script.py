"""Plays steps to a client, and keeps the requests that it made."""

from tests.clients.harness.protocols import Reply
from tests.clients.harness.request import Request
from tests.clients.harness.steps import Child, Say

SUMMARY = "<summary>The work so far, in short.</summary>"


class Agent:
    """The parent or one child: its `requests` in order, and the `children` that it started."""

    def __init__(self, driver, steps, label=""):
        self.steps = list(steps)
        self.label = label  # In a child's task, to tell its requests from the others'.
        self.requests = []
        self.children = []
        self._answered_by = []  # For each finished step, the position of the request that followed.
        self._replies = self._play(driver)

    @property
    def first(self):
        assert self.requests, "This agent never asked the model."
        return self.requests[0]

    @property
    def last(self):
        assert self.requests, "This agent never asked the model."
        return self.requests[-1]

    def after(self, step):
        """The request that followed a step, given by its position or as the step itself."""
        if not isinstance(step, int):
            step = [id(own) for own in self.steps].index(id(step))
        step = range(len(self.steps))[step]
        assert step < len(self._answered_by), f"No request followed {self.steps[step]}."
        return self.requests[self._answered_by[step]]

    def family(self):
        yield self
        for child in self.children:
            yield from child.family()

    def answer(self, request):
        self.requests.append(request)
        return next(self._replies)

    def _play(self, driver):
        for step in self.steps:
            if isinstance(step, Child):
                label = f"{self.label.rstrip(']') or '[subtask'}-{len(self.children)}]"
                self.children.append(Agent(driver, step.steps, label))
                step = Child(step.steps, f"{step.prompt} {label}")
            yield from driver.replies(step, self)
            self._answered_by.append(len(self.requests) - 1)
        while True:
            yield from driver.replies(Say("Done."), self)


class Run(Agent):
    """The parent, with the client's exit `status` and `output`, and its requests for titles and summaries."""

    def __init__(self, driver, steps):
        super().__init__(driver, steps)
        self.housekeeping = []
        self.status = None
        self.output = ""

    def route(self, body):
        request = Request(body)
        if request.is_housekeeping:
            self.housekeeping.append(request)
            return Reply(SUMMARY)
        # The parent's label is empty, so it matches what no child does.
        agent = [agent for agent in self.family() if agent.label in request.user_text][-1]
        return agent.answer(request)

"""The plain case of each shape is offered, and catches the same mistake written elsewhere."""

# ruff: noqa: E501

import pytest

from hardwon.guards.proof import fires, prove
from hardwon.learn.drafter.draft import draft_guards
from hardwon.system.git.commits import read_commit

FRAMES = {
    "py": "import os\n\n\nasync def work(url, name, items, session):\n    {}\n",
    "js": "async function work(url, name, items, el) {{\n  {}\n}}\n",
    "ts": "export async function work(url: string, name: string, items: Items) {{\n  {}\n}}\n",
    "tsx": "export function Work({{ url, name }}: Props) {{\n  {}\n  return <p>hi</p>\n}}\n",
    "go": "package main\n\nfunc work(url, name string, w Writer) {{\n\t{}\n}}\n",
}

# The file's ending, the shape, the line before and after, and the mistake as someone else would write it.
OFFERED = [
    ("py", "missing keyword", "return requests.get(url)", "return requests.get(url, timeout=10)", "requests.get(a, params=b)"),
    ("py", "missing keyword", "return session.get(url)", "return session.get(url, timeout=10)", "self.session.get(a)"),
    ("py", "missing keyword", "with open(name) as f: pass", "with open(name, encoding='utf-8') as f: pass", "open(p, 'w')"),
    ("js", "missing keyword", "await fetch(url)", "await fetch(url, { signal: stop() })", "fetch(a, { method: 'POST' })"),
    ("ts", "missing keyword", "fs.rmSync(name, { force: true })", "fs.rmSync(name, { force: true, recursive: true })", "fs.rmSync(d)"),
    ("go", "missing keyword", "c := &http.Client{}", "c := &http.Client{Timeout: limit}", "var x = http.Client{Jar: j}"),
    ("js", "missing argument", "return parseInt(name)", "return parseInt(name, 10)", "parseInt(a.b)"),
    ("py", "swapped callee", "return yaml.load(name)", "return yaml.safe_load(name)", "yaml.load(f.read())"),
    ("py", "swapped callee", "return datetime.utcnow()", "return datetime.now(timezone.utc)", "t = datetime.utcnow()"),
    ("py", "swapped callee", "return eval(name)", "return ast.literal_eval(name)", "eval(x)"),
    ("js", "swapped callee", "return new Buffer(name)", "return Buffer.from(name)", "new Buffer(x, 'hex')"),
    ("js", "swapped callee", "return isNaN(name)", "return Number.isNaN(name)", "isNaN(x)"),
    ("ts", "swapped callee", "return name.substr(1)", "return name.slice(1)", "user.name.substr(2)"),
    ("tsx", "swapped callee", "const q = escape(name)", "const q = encodeURIComponent(name)", "escape(b)"),
    ("go", "swapped callee", "p := path.Join(url, name)", "p := filepath.Join(url, name)", "x := path.Join(a, b, c)"),
    ("go", "swapped callee", "log.Fatal(name)", "log.Print(name)", "func f() { log.Fatal(err) }"),
    ("py", "renamed keyword", "warn(name, level=2)", "warn(name, stacklevel=2)", "warn('x', Old, level=3)"),
    ("js", "renamed keyword", "connect(url, { timeOut: 5 })", "connect(url, { timeout: 5 })", "connect(a, { b, timeOut: t })"),
    ("go", "renamed keyword", "s := http.Server{IdleTimeout: t}", "s := http.Server{ReadTimeout: t}", "var s = http.Server{IdleTimeout: 1}"),
    ("py", "wrapper added", "os.system(name)", "os.system(shlex.quote(name))", "os.system(other)"),
    ("py", "wrapper added", "return f'<b>{name}</b>'", "return f'<b>{html.escape(name)}</b>'", "f'<i>{name}</i>'"),
    ("py", "wrapper added", "return os.getenv(name)", "return os.getenv(name).strip()", "x = os.getenv('A')"),
    ("js", "wrapper added", "el.innerHTML = name", "el.innerHTML = sanitize(name)", "box.innerHTML = text"),
    ("ts", "wrapper added", "return path.relative(url, name)", "return slash(path.relative(url, name))", "f(path.relative(a, b))"),
    ("go", "wrapper added", "os.Open(name)", "os.Open(filepath.Clean(name))", "func f() { os.Open(p) }"),
    ("go", "wrapper added", "s := os.Getenv(name)", "s := strings.TrimSpace(os.Getenv(name))", "func f() { g(os.Getenv(a)) }"),
    ("js", "missing await", "saveAll(items)", "await saveAll(items)", "saveAll(rows);"),
    ("py", "missing await", "asyncio.sleep(1)", "await asyncio.sleep(1)", "asyncio.sleep(n)"),
    ("py", "wrong constant", "os.chmod(name, 0o777)", "os.chmod(name, 0o600)", "os.chmod(p, 0o777)"),
    ("py", "wrong constant", "subprocess.run(name, shell=True)", "subprocess.run(name, shell=False)", "subprocess.run(c, shell=True, a=1)"),
    ("js", "wrong constant", "if (el.code === 'ETIMEOUT') retry()", "if (el.code === 'ETIMEDOUT') retry()", 'e.code = "ETIMEOUT"'),
    ("ts", "wrong constant", "crypto.createHash('md5')", "crypto.createHash('sha256')", "h = crypto.createHash('md5')"),
    ("go", "wrong constant", "os.MkdirAll(name, 0777)", "os.MkdirAll(name, 0700)", "func f() { os.MkdirAll(d, 0777) }"),
    ("js", "swapped attribute", "el.innerHTML = name", "el.textContent = name", "box.innerHTML = x"),
    ("py", "truthiness", "if not items: return 0", "if items is None: return 0", "if items:\n    pass"),
    ("py", "truthiness", "if session.limit: return 0", "if session.limit is not None: return 0", "x = not session.limit"),
    ("js", "truthiness", "if (!items) return", "if (items === undefined) return", "if (items) go()"),
    ("ts", "truthiness", "return items.count || 10", "return items.count ?? 10", "n = items.count || 1"),
    ("py", "replaced idiom", "del items[name]", "items.pop(name, None)", "del cache[key]"),
    ("py", "replaced idiom", "return name == None", "return name is None", "x != None"),
    ("js", "replaced idiom", "return name == url", "return name === url", "a != b"),
    ("js", "missing keyword", "exec(name, (e) => log(e))", "exec(name, { windowsHide: true }, (e) => log(e))", "exec(c, { cwd }, done)"),
    ("py", "missing try", "os.remove(name)", "try:\n        os.remove(name)\n    except OSError:\n        pass", "os.remove(p)"),
    ("js", "missing try", "return JSON.parse(name)", "try { return JSON.parse(name) } catch { return null }", "x = JSON.parse(t)"),
    ("py", "bare except", "try: go()\n    except: pass", "try: go()\n    except OSError: pass", "try: a()\nexcept: b()"),
    ("py", "mutable default", "def add(to=[]): pass", "def add(to=None): pass", "def f(a, b: dict = {}): pass"),
    ("py", "wrong constant", "encoding = 'ascii'", "encoding = 'utf-8'", "self.encoding = 'ascii'"),
    ("go", "wrong constant", "ok := w.Code == http.StatusFound", "ok := w.Code == http.StatusOK", "var b = w.Code != http.StatusFound"),
    ("go", "wrapper added", "return err", 'return fmt.Errorf("open: %w", err)', "func f() { return err }"),
    ("py", "missing keyword", "urlopen(url)", "timeout = 5; urlopen(url, timeout=timeout)", "urlopen(a)"),
    ("py", "changed while looping", "for k in items.keys(): del items[k]", "for k in list(items.keys()): del items[k]", "for a, b in s.d.items():\n    if b:\n        s.d.pop(a)"),
    ("go", "not interpolated", 'fmt.Println("no %v", name)', 'fmt.Printf("no %v", name)', 'func f() { fmt.Println("%d", n) }'),
    ("py", "not called", "return session.is_active", "return session.is_active()", "x = not user.is_active"),
    ("go", "missing flag", "os.OpenFile(name, os.O_WRONLY|os.O_CREATE, m)", "os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, m)", "func f() { os.OpenFile(p, os.O_CREATE|os.O_WRONLY, 0) }"),
    ("py", "moved import", "from collections import Mapping", "from collections.abc import Mapping", "from collections import deque, Mapping"),
    ("py", "swapped callee", "return open(name)", "return io.open(name)", "open(p)"),
    ("js", "swapped callee", "return items.isArray()", "return Array.isArray(items)", "items.isArray()"),
    ("js", "swapped callee", "return name.replace('/', '-')", "return name.replaceAll('/', '-')", "a.b().replace('/', c)"),
    ("js", "wrapper added", "return name.replace(url, el.text)", "return name.replace(url, () => el.text)", "a.replace(/b/, c.d)"),
]  # fmt: skip

DECLINED = [
    ("py", "x = load(url); return x.get(name)", "page = load(url); return page.get(name)"),
    ("js", "const f = items.f; f(name)", "const g = items.f; g(name)"),
    ("go", "r := open(url); r.Close()", "file := open(url); file.Close()"),
    ("py", "return load( url,name )", 'return load(\n        url,\n        name,\n    )'),
    ("js", "load('a')", 'load("a");'),
    ("py", "load(url)  # Slow.", "load(url)  # Cached."),
    ("py", "version = '1.2.3'", "version = '1.2.4'"),
    ("py", "setup(version='1.2')", "setup(version='1.3')"),
    ("py", "log('Could not conect')", "log('Could not connect')"),
    ("py", "load(url)", "load(url)\n    if name:\n        notify(name, items)"),
    ("py", "load(url)", "load(name)"),
    ("py", "datetime.datetime.now()", "datetime.now()"),
    ("py", "configparser.ConfigParser()", "ConfigParser()"),
    ("py", "functools.partial(load, a=1)", "functools.partial(load, a=1, b=2)"),
    ("py", "return min(items)[1]", "return self.pick(items)"),
    ("js", "el.removeListener('a', name)", "el.off('a', name)"),
    ("py", "print('hello')", "print('goodbye')"),
    ("js", "const VERSION = '2'", "const VERSION = '3'"),
    ("py", "retries = 3", "retries = 5"),
    ("sh", "npm install", "npm ci"),
    ("md", "Call `yaml.load(x)`.", "Call `yaml.safe_load(x)`."),
]  # fmt: skip


def drafted(repo, ending, before, after):
    for line in (before, after):
        repo.write(f"app.{ending}", FRAMES.get(ending, "{}\n").format(line))
        repo.commit("Update")
    return draft_guards(str(repo.root), read_commit(str(repo.root), "HEAD"))


@pytest.mark.parametrize(("ending", "shape", "before", "after", "elsewhere"), OFFERED)
def test_the_plain_case_is_offered(repo, ending, shape, before, after, elsewhere):
    result = drafted(repo, ending, before, after)
    assert result.declined is None
    best = result.candidates[result.recommended]
    assert (best.shape, best.guard.mode, best.siblings) == (shape, "warn", ())
    assert fires(best.guard, elsewhere), best.guard.pattern
    assert before.split()[-1] in best.guard.bad and after.split()[-1] in best.guard.good
    for candidate in result.candidates:
        prove(candidate.guard)


@pytest.mark.parametrize(("ending", "before", "after"), DECLINED)
def test_a_change_that_mends_no_mistake_is_declined(repo, ending, before, after):
    result = drafted(repo, ending, before, after)
    assert result.declined and not result.candidates and result.recommended is None


def test_a_comparison_keeps_its_constant(repo):
    frame = FRAMES["go"].replace("w Writer", "err error")
    repo.write("a.go", frame.format("if err == io.EOF { return }"))
    repo.commit()
    repo.write("a.go", frame.format("if errors.Is(err, io.EOF) { return }"))
    drafted = draft_guards(str(repo.root), read_commit(str(repo.root), repo.commit("Fix")))
    guard = drafted.candidates[drafted.recommended].guard
    assert fires(guard, "var done = e != io.EOF") and not fires(guard, "var done = n == limit")

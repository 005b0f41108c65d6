import pytest

from hardwon.staleness.symbols import fingerprint

# A file, a symbol, its text, the same laid out otherwise, and a changed body.
CASES = [
    ("a.py", "f", "def f(a, b):\n    return g('x', a), b\n",
     'import os\r\n\r\ndef f(\r\n  a,\r\n  b,\r\n):\r\n  # Why.\r\n  return (g("x", (a),), b)\r\n',
     "def f(a, b):\n    return g('x ', a), b\n"),
    ("a.py", "f", "def f():\n  if a:\n    b()\n  c()\n", "def f():\n  if (a): b()\n  c()\n",
     "def f():\n  if a:\n    b()\n    c()\n"),
    ("a.py", "f", "def f():\n  return (a,)\n", "def f():\n  return a,\n", "def f():\n  return (a)\n"),
    ("a.py", "f", "def f():\n  return x[a,]\n", "def f():\n  return x[a, ]\n", "def f():\n  return x[a]\n"),
    ("a.py", "f", "def f(): (a + b) * c\n", "def f(): ((a+b) \\\n * c)\n", "def f(): a + b * c\n"),
    ("a.py", "f", "def f(): f'a\\n{x:>3}'\n", 'def f(): F"a\\n{x:>3}"\n', "def f(): f'a\\n{x:>4}'\n"),
    ("a.py", "f", "def f(): g('a' 'b')\n", "def f(): g(u'ab')\n", "def f(): g('a', 'b')\n"),
    ("a.py", "f", "@a\ndef f(): pass\n", "@a  # Why.\ndef f():\n  pass\n", "@b\ndef f(): pass\n"),
    ("a.py", "A.m", "class A:\n  def m(s): 1\nclass B:\n  def m(s): 2\n",
     "class B:\n  def m(s): 3\nclass A():\n  x = 1\n  def m(s): 1\n", "class A:\n  def m(s): 2\n"),
    ("a.py", "LIMIT", "LIMIT = 5\n", "def f():\n  LIMIT = 1\nLIMIT=5\n", "LIMIT = 6\n"),
    ("a.ts", "f", "export const f = a => { return {'k': 'it\\'s', b} }",
     'const f = (a) => {\n  /* Why. */ return ({ k: "it\'s", b, });\n};', "const f = a => { return {k: b} }"),
    ("a.ts", "A.m", "class A { @d m() { return `a ${b}` } }", "class A {\n @d\n m() { return `a ${ b }`; } }",
     "class A { @d m() { return `a  ${b}` } }"),
    ("a.js", "res.send", "res.send = function send() { a() }", "res.send = function send() {\n a();\n};",
     "res.send = function send() { b() }"),
    ("a.js", "A.m", "A.prototype.m = () => { for (a;;) b }", "A.prototype.m = () => { for (a; ;) b; }",
     "A.prototype.m = () => { for (;a;) b }"),
    ("a.tsx", "C", "function C() { return <a><b>x y</b></a> }",
     "function C() { return (<a>\n <b>\n x\n y\n </b>\n</a>); }", "function C() { return <a><b>x z</b></a> }"),
    ("a.go", "R.M", "package a\nfunc (r *R[T]) M() { f(a); g() }\nfunc M() {}\n",
     "package a\n// M.\nfunc (r *R[T]) M() {\n f(\n a,\n )\n g()\n}\n",
     "package a\nfunc (r *R[T]) M() { f(b); g() }\n"),
    ("a.go", "B", "package a\nvar A, B = 1, 2\n", "package a\nvar A,B=1,2\n", "package a\nvar A, B = 1, 3\n"),
    ("a.rs", "A::m", "impl<T> A<T> { fn m() { f(a) } }", "impl<T> A<T> {\n /// Why.\n fn m() { f(a,) } }",
     "impl<T> A<T> { fn m() { f(a); } }"),
    ("A.java", "A#m", "class A { void m() { a(); } void m(int b) {} }",
     "class A { void m(int b) {} /** Why. */ void m() {\n a();\n } }",
     "class A { void m() { a(); } void m(long b) {} }"),
    ("A.java", "A.x", "class A { int x = 1; }", "class A { int y; int x=1; }", "class A { long x = 1; }"),
    ("a.cs", "A.M", "namespace N { class A { int M() => 1; } }", "namespace N;\nclass A { int M() => (1); }",
     "namespace N { class A { int M() => 2; } }"),
    ("a.c", "f", "int *f(void) { return 1; }", "int * f(void)\n{\n return (1);\n}", "int *f(void) { return 2; }"),
    ("a.cpp", "A::m", "int A::m() { return 1; }", "int A::m()\n{ return 1; }", "int A::m() { return 2; }"),
    ("a.kt", "A.m", "class A {\n fun m() = 1\n}", "class A {\n fun m() =\n 1\n}", "class A {\n fun m() = 2\n}"),
    ("a.rb", "A#m?", "class A\ndef m?\n1\nend\nend", "class A\n def m? # Why.\n 1\n end\nend",
     "class A\ndef m?\n2\nend\nend"),
    ("a.php", "A::m", "<?php class A { function m() { a(); } }", "<?php class A { function m() {\na(); } }",
     "<?php class A { function m() { b(); } }"),
]  # fmt: skip


@pytest.mark.parametrize(("path", "symbol", "text", "same", "changed"), CASES)
def test_only_a_change_of_the_body_changes_the_fingerprint(path, symbol, text, same, changed):
    before, laid_out, after = (fingerprint(path, each, symbol) for each in (text, same, changed))
    assert before and after
    assert before == laid_out != after


@pytest.mark.parametrize(
    ("path", "text", "symbol"),
    [
        ("a.py", "from b import f\nf()\n# def f(): pass\n", "f"),
        ("a.py", "class B:\n  def m(s): pass\n", "A.m"),
        ("a.ts", "import {f} from 'b'; f(); export {f}", "f"),
        ("a.txt", "def f(): pass", "f"),
        ("a.py", "def f(): pass", "(*"),
    ],
)
def test_a_mention_is_no_definition(path, text, symbol):
    assert fingerprint(path, text, symbol) is None


def test_deep_nesting_is_fingerprinted():
    assert fingerprint("a.py", "x = " + " + ".join(["1"] * 1500), "x")

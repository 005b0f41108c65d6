"""The files and keys that the scan knows. `*` in a file's name is a wildcard."""

from __future__ import annotations

MANIFESTS = (
    "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts",
    "Gemfile", "composer.json", "mix.exs", "Package.swift", "pubspec.yaml",
)  # fmt: skip

# Beyond what hygiene.versions reads: the platform, a TOML or JSON file, and the keys of its version.
VERSION_KEYS = (
    ("rust edition", "Cargo.toml", ("package", "edition")),
    ("rust edition", "Cargo.toml", ("workspace", "package", "edition")),
    ("php", "composer.json", ("require", "php")),
    (".NET SDK", "global.json", ("sdk", "version")),
)
_QUOTED = r"""["']([^"'\n]{1,60})["']"""
_GRADLE_JAVA = r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility[^\d\n]{1,40})(\d[\d._]{0,5})"
# The platform, a file, and a pattern whose group is its version.
VERSION_LINES = (
    ("ruby", "Gemfile", rf"^ruby {_QUOTED}"),
    ("ruby", "*.gemspec", rf"required_ruby_version[^\"'\n]{{1,40}}{_QUOTED}"),
    ("java", "pom.xml", r"<(?:java\.version|maven\.compiler\.(?:release|source)|release)>(\d[\d.]{0,5})<"),
    ("java", "build.gradle*", _GRADLE_JAVA),
    ("elixir", "mix.exs", rf"\belixir: {_QUOTED}"),
    ("swift", "Package.swift", r"swift-tools-version: ?([\d.]{1,10})"),
    ("dart", "pubspec.yaml", r"""^ {2}sdk: ["']?([^"'\n]{1,60})"""),
    (".NET", "*.csproj", r"<TargetFrameworks?>([^<\n]{1,60})<"),
    ("cmake", "CMakeLists.txt", r"(?i)cmake_minimum_required ?\(VERSION ([\d.]{1,20})"),
)

# What a target or script is for, by its usual names.
PURPOSES = {
    "build": ("build", "compile", "all"),
    "test": ("test", "tests", "check"),
    "lint": ("lint",),
    "typecheck": ("typecheck", "type-check"),
    "format": ("format", "fmt"),
}
TASK_FILES = {
    "Makefile": "make",
    "GNUmakefile": "make",
    "makefile": "make",
    "justfile": "just",
    "Justfile": "just",
}
NODE_LOCKS = {
    "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun", "package-lock.json": "npm",
}  # fmt: skip
# A file, the words that it must hold, and the command.
PYTHON_RUNNERS = (
    ("pyproject.toml", "[tool.pytest", "pytest"),
    ("pytest.ini", "", "pytest"),
    ("setup.cfg", "[tool:pytest]", "pytest"),
    ("tox.ini", "[pytest]", "pytest"),
    ("conftest.py", "", "pytest"),
    ("tox.ini", "[testenv", "tox"),
    ("pyproject.toml", "[tool.tox", "tox"),
    ("noxfile.py", "", "nox"),
)
USUAL_COMMANDS = (
    ("pyproject.toml", "[build-system]", {"build": "python -m build"}),
    ("manage.py", "django", {"test": "python manage.py test"}),
    ("go.mod", "", {"build": "go build ./...", "test": "go test ./..."}),
    ("Cargo.toml", "", {"build": "cargo build", "test": "cargo test"}),
    ("pom.xml", "", {"build": "mvn package", "test": "mvn test"}),
    ("build.gradle*", "", {"build": "gradle build", "test": "gradle test"}),
    ("build.sbt", "", {"build": "sbt compile", "test": "sbt test"}),
    (".rspec", "", {"test": "bundle exec rspec"}),
    ("Rakefile", "TestTask", {"test": "bundle exec rake test"}),
    ("phpunit.xml*", "", {"test": "vendor/bin/phpunit"}),
    ("mix.exs", "", {"build": "mix compile", "test": "mix test"}),
    ("Package.swift", "", {"build": "swift build", "test": "swift test"}),
    ("*.sln*", "", {"build": "dotnet build", "test": "dotnet test"}),
    ("*.csproj", "", {"build": "dotnet build"}),
    ("CMakeLists.txt", "", {"build": "cmake -B build && cmake --build build"}),
    ("CMakeLists.txt", "enable_testing", {"test": "ctest --test-dir build"}),
    ("build.zig", "", {"build": "zig build"}),
)
WRAPPERS = {"gradlew": "gradle", "mvnw": "mvn"}

# Each tool's purpose, then its own files. Its table in pyproject.toml or package.json counts too.
TOOLS = {
    "ruff": ("lint", "ruff.toml", ".ruff.toml"),
    "flake8": ("lint", ".flake8"),
    "pylint": ("lint", ".pylintrc", "pylintrc"),
    "eslint": ("lint", ".eslintrc*", "eslint.config.*"),
    "biome": ("lint", "biome.json*"),
    "oxlint": ("lint", ".oxlintrc*"),
    "golangci-lint": ("lint", ".golangci.*"),
    "clippy": ("lint", "clippy.toml", ".clippy.toml"),
    "rubocop": ("lint", ".rubocop.yml"),
    "checkstyle": ("lint", "checkstyle.xml"),
    "clang-tidy": ("lint", ".clang-tidy"),
    "black": ("format",),
    "isort": ("format", ".isort.cfg"),
    "prettier": ("format", ".prettierrc*", "prettier.config.*"),
    "oxfmt": ("format", ".oxfmtrc*"),
    "rustfmt": ("format", "rustfmt.toml", ".rustfmt.toml"),
    "clang-format": ("format", ".clang-format"),
    "mypy": ("types", "mypy.ini", ".mypy.ini"),
    "pyright": ("types", "pyrightconfig.json"),
    "tsc": ("types", "tsconfig.json"),
    "phpstan": ("types", "phpstan.neon*"),
    "importlinter": ("layers", ".importlinter"),
    "pre-commit": ("git hooks", ".pre-commit-config.yaml"),
    "simple-git-hooks": ("git hooks",),
    "husky": ("git hooks", ".husky/*"),
    "lefthook": ("git hooks", "lefthook.yml"),
    "commitlint": ("commit messages", "commitlint.config.*", ".commitlintrc*"),
}
STYLE_KEYS = (
    ("line length", "pyproject.toml", ("tool", "ruff", "line-length")),
    ("line length", "pyproject.toml", ("tool", "black", "line-length")),
    ("line length", "ruff.toml", ("line-length",)),
    ("line length", "rustfmt.toml", ("max_width",)),
    ("modules", "package.json", ("type",)),
)
DOCUMENTS = (
    ("guide", "for contributors", "CONTRIBUTING*"),
    ("guide", "for contributors", ".github/CONTRIBUTING*"),
    ("guide", "for agents", "AGENTS.md"),
    ("guide", "for Claude Code", "CLAUDE.md"),
    ("owners", "code owners", "CODEOWNERS"),
    ("owners", "code owners", ".github/CODEOWNERS"),
    ("ci", "GitHub Actions", ".github/workflows/*.y*ml"),
    ("ci", "GitLab CI", ".gitlab-ci.yml"),
    ("ci", "CircleCI", ".circleci/config.yml"),
    ("ci", "Jenkins", "Jenkinsfile"),
)

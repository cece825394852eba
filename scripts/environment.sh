# enter_environment FOLDER [venv options]: makes a virtual environment, and puts it first on the path.
enter_environment() {
    "${PYTHON:-python3}" -m venv "$@"
    local programs="$1/bin"
    if [ ! -d "$programs" ]; then programs="$1/Scripts"; fi # Windows
    PATH="$(cd "$programs" && pwd):$PATH"
    python -m pip install --quiet --upgrade 'pip>=25.1'
}

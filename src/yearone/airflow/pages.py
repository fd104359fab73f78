"""The plugin's pages. They read only a home's public files, and only for those who see the DAG."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from airflow.api_fastapi.core_api.security import requires_access_dag
from fastapi import Depends, FastAPI, Request
from fastapi.responses import FileResponse, HTMLResponse

from yearone.airflow.deployment import NIGHTLY, Deployment
from yearone.home import PUBLIC_DATABASE, REPORT, Home, started_at
from yearone.releases.history import list_releases, moved_cells
from yearone.releases.refusals import read_refusals
from yearone.support.errors import SettingsError
from yearone.support.templates import templates_of

# These pages share Airflow's origin and show text from the exports, so they may run no script.
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-src 'self'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}

app = FastAPI(
    dependencies=[Depends(requires_access_dag("GET", param_dag_id=NIGHTLY))], openapi_url=None
)
templates = templates_of(__package__)
templates.filters["when"] = lambda run_id: f"{started_at(run_id):%d %b %Y, %H:%M} UTC"


def _home(home: str = "") -> Home:
    return Deployment().allowed_home(home)


AllowedHome = Annotated[Home, Depends(_home)]


@app.get("/")
def current(request: Request, home: AllowedHome) -> HTMLResponse:
    return _report_page(request, home, home.current_release())


@app.get("/releases")
def releases(request: Request, home: AllowedHome) -> HTMLResponse:
    return _page(request, "releases", releases=list_releases(home))


@app.get("/releases/{release}")
def one_release(request: Request, home: AllowedHome, release: str) -> HTMLResponse:
    return _report_page(request, home, home.release(release))


@app.get(f"/releases/{{release}}/{REPORT}")
def report(home: AllowedHome, release: str) -> FileResponse:
    return FileResponse(home.release(release) / REPORT, headers=HEADERS)


@app.get(f"/releases/{{release}}/{PUBLIC_DATABASE}")
def public_database(home: AllowedHome, release: str) -> FileResponse:
    path = home.release(release) / PUBLIC_DATABASE
    return FileResponse(path, headers=HEADERS, filename=f"yearone-{path.parent.name}.duckdb")


@app.get("/releases/{release}/changes")
def changes(request: Request, home: AllowedHome, release: str) -> HTMLResponse:
    pair = home.release(), home.release(release)
    moves = moved_cells(*pair, PUBLIC_DATABASE)
    return _page(request, "changes", current=pair[0].name, other=pair[1].name, moves=moves)


@app.get("/refusals")
def refusals(request: Request, home: AllowedHome) -> HTMLResponse:
    return _page(request, "refusals", refusals=read_refusals(home))


@app.exception_handler(SettingsError)
def not_found(request: Request, error: SettingsError) -> HTMLResponse:
    return _page(request, "base", status=404, message=str(error))


def _report_page(request: Request, home: Home, release: Path | None) -> HTMLResponse:
    name = release.name if release else ""
    is_current = release == home.current_release()
    later = [refusal for refusal in read_refusals(home) if is_current and refusal.id > name]
    return _page(request, "report", release=name, is_current=is_current, refused_since=later)


def _page(request: Request, name: str, status: int = 200, **values: Any) -> HTMLResponse:
    home = request.query_params.get("home")

    def link(path: str) -> str:
        return (
            f"{request.scope['root_path']}{path}{'?' + urlencode({'home': home}) if home else ''}"
        )

    text = templates.get_template(f"{name}.html.j2").render(values, link=link, page=name)
    return HTMLResponse(text, status, HEADERS)

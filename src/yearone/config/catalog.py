"""The exports that yearone knows: how their files are named, and what their columns are called."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache


@dataclass(frozen=True)
class Source:
    name: str
    words: tuple[str, ...]
    """What its file names start with."""
    fields: dict[str, tuple[str, ...]]
    """In the order of a file without a header, each with its other names in a header."""
    required: tuple[str, ...]
    numeric: str
    """A field that has a digit in every row, if there is one: a line with none is a header."""
    is_optional: bool = False


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without its letter case, accents and punctuation: `Any_Acadèmic` is `any academic`."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def _names(names: str) -> tuple[str, ...]:
    return tuple(names.split(", "))


_STUDENT = _names(
    "student id, alumne, alumno, estudiant, estudiante, id alumne, id alumno, id estudiant, "
    "id estudiante, codi alumne, codigo alumno"
)
_YEAR = _names(
    "academic year, any, ano, curs, curso, any academic, ano academico, curs academic, "
    "curso academico"
)
_DEGREE = _names(
    "pla, plan, pla estudis, plan estudios, titulacio, titulacion, estudi, estudio, estudis, "
    "estudios, grau, grado, codi pla, codigo plan"
)
_SUBJECT = _names("assignatura, asignatura, codi assignatura, codigo asignatura")
_RECORD = _names(
    "record number, expedient, expediente, num expedient, num expediente, numero expedient, "
    "numero expediente"
)
_SITTING = _names("convocatoria")

ADMISSIONS = Source(
    name="admissions",
    words=_names("acces, accessos, accesos, admission, admissions"),
    fields={
        "student": _STUDENT,
        "year": _YEAR,
        "sitting": _SITTING,
        "route": _names("via, via acces, via acceso, tipus acces, tipo acceso"),
        "outcome": _names("resultat, resultado, qualificacio, calificacion"),
        "test_grade": _names("nota prova, nota prueba"),
        "final_grade": _names(
            "admission grade, nota final, nota definitiva, nota acces, nota acceso, "
            "nota admissio, nota admision"
        ),
    },
    required=("student", "final_grade"),
    numeric="final_grade",
)

GRADES = Source(
    name="grades",
    words=_names("qualificacio, qualificacions, grade, grades"),
    fields={
        "year": _YEAR,
        "degree": _DEGREE,
        "student": _STUDENT,
        "subject": _SUBJECT,
        "sitting": _SITTING,
        "graded_at": _names("date, data, fecha, data qualificacio, fecha calificacion"),
        "code": _names(
            "grade code, qualificacio, calificacion, codi, codigo, codi qualificacio, "
            "codigo calificacion"
        ),
        "mark": _names("nota, nota numerica"),
    },
    required=("year", "degree", "student", "subject", "code"),
    numeric="year",
)

_KEYS = {"year": _YEAR, "degree": _DEGREE, "student": _STUDENT}

ENROLMENTS = Source(
    name="enrolments",
    words=_names(
        "matricula, matricules, matriculas, enrolment, enrolments, enrollment, enrollments"
    ),
    fields=_KEYS,
    required=tuple(_KEYS),
    numeric="year",
    is_optional=True,
)

SUBJECT_ENROLMENTS = Source(
    name="subject_enrolments",
    words=_names(
        "assignatura, assignatures, subject enrolment, subject enrolments, subject enrollment, "
        "subject enrollments"
    ),
    fields=_KEYS | {"subject": _SUBJECT, "credits": _names("creditos, ects, credits ects")},
    required=(*_KEYS, "subject"),
    numeric="year",
    is_optional=True,
)

RECORDS = Source(
    name="records",
    words=_names("expedient, expedients, record, records"),
    fields={"degree": _DEGREE, "record": _RECORD, "student": _STUDENT},
    required=("degree", "record", "student"),
    numeric="record",
    is_optional=True,
)

DEGREES = Source(
    name="degrees",
    words=_names("pla, plans, degree, degrees"),
    fields={
        "degree": (*_DEGREE, *_names("code, codi, codigo")),
        "name": _names(
            "degree name, nom, nombre, denominacio, denominacion, descripcio, descripcion"
        ),
        "years": _names("anys, anos, durada, duracion, cursos"),
        "successor": _names("sucesor, pla successor, plan sucesor, pla nou, plan nuevo"),
    },
    required=("degree",),
    numeric="",
    is_optional=True,
)

GRADUATIONS = Source(
    name="graduations",
    words=_names("assoliment, assoliments, graduation, graduations"),
    fields=_KEYS,
    required=tuple(_KEYS),
    numeric="year",
    is_optional=True,
)

SOURCES = {
    source.name: source
    for source in (
        ADMISSIONS,
        GRADES,
        ENROLMENTS,
        SUBJECT_ENROLMENTS,
        RECORDS,
        DEGREES,
        GRADUATIONS,
    )
}


def keyed_by_record(source: Source) -> Source:
    """The source as it is when a record's number stands in place of the student."""
    if source in (ADMISSIONS, RECORDS, DEGREES):
        return source
    return replace(source, fields=source.fields | {"student": ("record", *_RECORD, *_STUDENT)})

"""Job 1: from the registrar's rows to facts about each student. It knows no threshold."""

JOB_1, JOB_2 = "student_degrees", "failure_index"
"""The folders of the study's two jobs."""

"""The one place that calls Great Expectations. It takes seconds to import, so it is imported on use."""

import copy
import threading
import warnings
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas

_ONE_AT_A_TIME = threading.Lock()  # the context keeps one current batch


class Answer(NamedTuple):
    success: bool
    unexpected: tuple[int, ...] = ()  # positions in the frame
    observed: Any = None
    error: str = ""  # it could not be run, which Great Expectations reports as a plain failure


@cache
def _batches() -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(),
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
    )
    source = gx.get_context(project_config=config, mode="ephemeral").data_sources.add_pandas("exorcist")
    return source.add_dataframe_asset("table").add_batch_definition_whole_dataframe("rows")


def with_parameters(arguments: Mapping[str, Any], parameters: Any) -> Mapping[str, Any]:
    """Each {"$PARAMETER": ...} is worked out from the suite's parameters. Raises ValueError."""
    if not any(isinstance(value, dict) and "$PARAMETER" in value for value in arguments.values()):
        return arguments
    with _ONE_AT_A_TIME:  # its parser keeps one stack
        from great_expectations.core.suite_parameters import build_suite_parameters

        try:
            return build_suite_parameters(copy.deepcopy(dict(arguments)), parameters)[0]
        except Exception as error:
            raise ValueError(f'{_one_line(str(error))} Give it under "suite_parameters"') from None


def validate(frame: "pandas.DataFrame", type: str, arguments: Mapping[str, Any]) -> Answer:
    with _ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        batches = _batches()
        from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

        try:
            # A result format of the suite's own would hide the rows.
            kwargs = {key: value for key, value in arguments.items() if key != "result_format"}
            expectation = ExpectationConfiguration(type, kwargs).to_domain_obj()
            batch = batches.get_batch({"dataframe": frame})
            # Listing the rows costs as much again, and most runs have none to list.
            result = batch.validate(expectation, result_format="BOOLEAN_ONLY")
            if not result.success:
                result = batch.validate(expectation, result_format="COMPLETE")
        except Exception as error:  # a suite can provoke any error in any of the library's layers
            return Answer(False, error=_one_line(str(error)) or error.__class__.__name__)
    if error_message := _swallowed(result.exception_info or {}):
        return Answer(False, error=error_message)
    rows = result.result.get("unexpected_index_list") or ()
    return Answer(bool(result.success), tuple(rows), result.result.get("observed_value"))


def _swallowed(info: Mapping[str, Any]) -> str:
    """The library gives either one report of an exception, or one for each metric."""
    for report in [info] if "raised_exception" in info else info.values():
        if report["raised_exception"]:
            return _one_line(report["exception_message"] or "an unknown error")
    return ""


def _one_line(message: str) -> str:
    return " ".join(message.split())[:300]

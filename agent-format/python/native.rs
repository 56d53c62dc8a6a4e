//! The compiled part of the Python package. Options come and results go as JSON, and no call holds the GIL.

pyo3::create_exception!(
    oitin,
    Error,
    pyo3::exceptions::PyValueError,
    "A trip that cannot be read, or a wrong option."
);

#[pyo3::pymodule]
mod _native {
    use oitin_engine::Refusal;
    use oitin_engine::embed::{self, Options};
    use oitin_maps::MapSet;
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::Error;

    fn run<T: Send>(
        py: Python<'_>,
        options: &str,
        work: impl Send + FnOnce(&Options) -> Result<T, Refusal>,
    ) -> PyResult<T> {
        py.detach(|| work(&Options::from_json(options)?))
            .map_err(|refusal| Error::new_err(refusal.to_string()))
    }

    fn call<T: serde::Serialize>(
        py: Python<'_>,
        options: &str,
        work: impl Send + FnOnce(&Options) -> Result<T, Refusal>,
    ) -> PyResult<String> {
        run(py, options, |options| work(options).map(|value| serde_json::json!(value).to_string()))
    }

    fn maps() -> Result<MapSet, Refusal> {
        oitin_cli::stored_maps().map_err(|error| Refusal::Wrong(format!("{error:#}")))
    }

    #[pyfunction]
    fn locate(py: Python<'_>, text: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| maps()?.change(text, &options.locating(), options))
    }

    #[pyfunction]
    fn plan(py: Python<'_>, list: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| {
            embed::plan_with(list, options, |text, change, options| maps()?.change(text, change, options))
        })
    }

    #[pyfunction]
    fn find(py: Python<'_>, words: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| maps()?.search(words, options))
    }

    #[pyfunction]
    fn check(py: Python<'_>, text: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| embed::check(text, options))
    }

    #[pyfunction]
    fn edit(py: Python<'_>, text: &str, changes: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| maps()?.change(text, &options.editing(changes), options))
    }

    #[pyfunction]
    fn arrange(py: Python<'_>, text: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| maps()?.change(text, &options.arranging()?, options))
    }

    #[pyfunction]
    fn merge(py: Python<'_>, text: &str, source: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| embed::merge(text, source, options))
    }

    #[pyfunction]
    fn shift(py: Python<'_>, text: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| embed::shift(text, options))
    }

    #[pyfunction]
    fn diff(py: Python<'_>, old: &str, text: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| embed::diff(old, text, options))
    }

    #[pyfunction]
    fn to_bytes(py: Python<'_>, text: &str, to: &str, options: &str) -> PyResult<(Vec<u8>, Vec<String>)> {
        run(py, options, |options| embed::to_bytes(text, to, &MapSet::behind_a_page(to, options, maps)?))
    }

    #[pyfunction]
    fn decode(py: Python<'_>, data: &[u8]) -> PyResult<String> {
        run(py, "{}", |_| embed::decode(data.to_vec()))
    }

    #[pyfunction]
    fn convert(py: Python<'_>, text: &str, to: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| embed::convert(text, to, &MapSet::behind_a_page(to, options, maps)?))
    }

    #[pyfunction]
    fn show(py: Python<'_>, text: &str, options: &str) -> PyResult<String> {
        call(py, options, |options| embed::show(text, options))
    }

    #[pyfunction]
    fn prompt(py: Python<'_>, options: &str) -> PyResult<String> {
        call(py, options, embed::prompt)
    }

    #[pyfunction]
    fn schema(py: Python<'_>, options: &str) -> PyResult<String> {
        call(py, options, embed::schema)
    }

    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| oitin_cli::main(arguments))
    }
}

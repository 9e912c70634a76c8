//! Exports Wasmtime's C API, and the limits that it has no function for.
pub use wasmtime_c_api::*;

/// Follows `wasmtime_store_limiter`, whose limits it replaces. Growing past one is a trap.
#[unsafe(no_mangle)]
pub extern "C" fn tdi_wasmtime_limit(
    mut store: WasmtimeStoreContextMut<'_>,
    memory_bytes: usize,
    handles: usize,
    bytes_per_call: usize,
) {
    store.data_mut().store_limits = wasmtime::StoreLimitsBuilder::new()
        .memories(1)
        .memory_size(memory_bytes)
        .instances(32)
        .tables(8)
        .table_elements(100_000)
        .trap_on_grow_failure(true)
        .build();
    store.set_max_component_handles(handles);
    store.set_hostcall_fuel(bytes_per_call);
}

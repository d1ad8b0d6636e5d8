# Benchmarks. PEERS names real servers to run beside ours, and BENCH passes options on.

BENCH_PYTHON := LAPSE_BUILD=$(abspath $(BUILD)) python3 -B

.PHONY: bench bench-harness bench-sampling soak
bench: all ## Compare lapse-server with PEERS='/path/to/valkey-server ...'
	$(BENCH_PYTHON) tests/bench/compare.py $(BENCH) $(PEERS)

bench-harness: all ## Time the checker and the simulator
	$(BENCH_PYTHON) tests/bench/harness_speed.py
	$(BENCH_PYTHON) tests/bench/gateway_speed.py $(addprefix --server ,$(firstword $(PEERS)))

bench-sampling: all ## Compare the sampling engine's curves with those of PEERS
	$(BENCH_PYTHON) tests/bench/sampling_curves.py $(PEERS)

soak: all ## Ten minutes of 1,000 clients, slow readers and restarting replicas
	$(BENCH_PYTHON) tests/bench/soak.py $(BENCH)

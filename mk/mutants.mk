# Mutation testing of the search. MUTANTS passes options on; MUTANTS=--help lists them.
# Many survivors only cost time, or lie on a path that no plan can reach. For any other, find out
# whether the search never sent the right thing, or the checks let it pass.

.PHONY: mutants
mutants: all ## List the small bugs in the node that explore --black-box does not catch
	python3 -B tests/mutants/mutants.py --library $(LIBRARY) \
		--compile '$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(VARIANT_FLAGS) -pthread -g0 -w' \
		--link '$(LINK) $(BUILD)/obj/harness/main.o' --libraries '$(LIBRARY_LDLIBS) $(ALLOCATOR)' \
		$(MUTANTS)

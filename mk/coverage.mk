# Measures how much of the portable libraries their tests reach. coro.mk adds lib/coro.

.PHONY: coverage
coverage: need-test ## report line and branch coverage of the libraries
	$(need) gcovr
	find build/coverage -name '*.gcda' -delete 2>/dev/null || true
	HOST_BUILD=build/coverage HOST_CHECKS='-O0 --coverage -fprofile-update=atomic' \
		$(pytest) -k 'host and (fxp or mathex)'
	$(PYTHON) -m gcovr --filter lib/ --print-summary --txt - \
		--html-details build/coverage/index.html build/coverage

RUN := ./run.sh
ALL += $(RUN) x
test: build
	@$(ALL) $@ $< && (cd a; sh "b c.sh") <in \
	`x`

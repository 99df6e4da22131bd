# Builds and runs the programs of tests/cpu. tests.mk calls this, so that only these targets ask
# nvcc for its version.

HERE := tests/cpu
RELEASE := $(shell $(NVCC) --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
ifeq ($(RELEASE),)
$(error $(NVCC) does not run: set NVCC to the path of a CUDA 12 or 13 compiler)
endif
OUT := $(BUILD)/cpu-tests/cuda$(RELEASE)-sm_$(ARCH)
HOST_FIXTURES := $(HERE)/fixtures/cuda$(basename $(RELEASE))

HOST := constants memory streams graphs launches textures language hints driver linked \
        streams-per-thread graphs-per-thread $(if $(filter 90,$(ARCH)),device)
DIFFERENTIAL := instructions kernels sampling texture-mistakes
# These know nothing of the test harness, and so also try the runtime's default settings.
PROGRAMS := $(basename $(notdir $(wildcard $(HERE)/programs/*.cu)))
# These have no counterpart on a GPU: their expected output is written, not recorded.
CPU_ONLY := $(basename $(notdir $(wildcard $(HERE)/cpu-only/*.cu)))

fixture = $(strip $(if $(filter $1,$(HOST)),$(HOST_FIXTURES), \
                  $(if $(filter $1,$(CPU_ONLY)),$(HERE)/cpu-only,$(HERE)/fixtures)))/$1.txt
RECORDED := $(HOST) $(DIFFERENTIAL) $(PROGRAMS)

.PHONY: test-cpu test-counters record-gpu record-counters suitable-gpu always
MAKEFLAGS += --no-builtin-rules
.SECONDARY:
.DELETE_ON_ERROR:

# Each program runs on the library that users get, and on the tests' own build of it.
outputs = $(OUT)/$1.cpu.txt $(OUT)/$1.no-avx2.txt

# The slowest to compile come first.
test-cpu: $(foreach t,$(DIFFERENTIAL) $(RECORDED) $(CPU_ONLY),$(call outputs,$t)) $(OUT)/compare \
          $(if $(filter 90,$(ARCH)),test-counters)
	@$(OUT)/compare $(foreach t,$(RECORDED) $(CPU_ONLY), \
	    $(foreach output,$(call outputs,$t),$(call fixture,$t) $(output)))

record-gpu: $(patsubst %,$(OUT)/%.gpu.txt,$(DIFFERENTIAL) $(RECORDED))
	@mkdir -p $(HOST_FIXTURES)
	@$(foreach t,$(RECORDED),cp $(OUT)/$t.gpu.txt $(call fixture,$t) &&) true
	@echo "$$($(ASK_GPU)name), driver $$($(ASK_GPU)driver_version), nvcc $(RELEASE), sm_90" | \
	    tee $(HOST_FIXTURES)/RECORDED-ON >$(HERE)/fixtures/RECORDED-ON

test-counters: $(call outputs,counters)
	@$(foreach output,$^,awk -f $(HERE)/counters/compare.awk $(call fixture,counters) $(output) &&) true

record-counters: $(OUT)/counters.gpu suitable-gpu
	@$(HERE)/counters/record.sh $< >$(OUT)/counters.gpu.txt
	@cp $(OUT)/counters.gpu.txt $(call fixture,counters)

ASK_GPU = nvidia-smi --id=0 --format=csv,noheader --query-gpu=
suitable-gpu:
	@test "$(ARCH) $$($(ASK_GPU)compute_cap)" = "90 9.0" || \
	    { echo "recording needs an sm_90 GPU, such as an H100, and CPU_TEST_ARCH=90" >&2; false; }

$(OUT)/%.gpu.txt: $(OUT)/%.gpu suitable-gpu
	@$< >$@

# A crash is left for compare to report, with everything else.
RUN = TEST_ARCH=$(ARCH) $(RUN_WITH) $< >$@ 2>&1 || echo "exit $$?" >>$@

$(OUT)/%.cpu.txt: $(OUT)/%.cpu always
	@LD_LIBRARY_PATH=$(BUILD) $(RUN)

# nvcc links the programs without ASan, whose runtime has to be the first library in a process.
# It leaves SIGSEGV alone, since one case expects to die of that.
$(OUT)/%.no-avx2.txt: $(OUT)/%.cpu always
	@LD_LIBRARY_PATH=$(TEST_BUILD) LD_PRELOAD=$(SANITIZER_RUNTIME) \
	    ASAN_OPTIONS="$$ASAN_OPTIONS:handle_segv=0" $(RUN)

# ---- Linking

$(OUT)/%.cpu: $(OUT)/%.o $(OUT)/backend.o $(HERE)/suite.mk
	@$(NVCC) $(LINK_FLAGS) -cudart none -o $@ $(filter %.o,$^) -L$(BUILD) -lbank3cpu

$(OUT)/%.gpu: $(OUT)/%.o $(OUT)/backend.o
	@$(NVCC) $(LINK_FLAGS) -o $@ $^ $(if $(filter driver,$*),-lcuda)

LINK_FLAGS = -arch=sm_$(ARCH) --no-device-link
both = $(foreach t,$1,$(OUT)/$t.cpu $(OUT)/$t.gpu)
$(call both,$(HOST) $(CPU_ONLY) sampling texture-mistakes): $(OUT)/cases.o
$(call both,instructions): $(OUT)/forms_0.o $(OUT)/forms_1.o $(OUT)/operands.o
$(call both,kernels): $(OUT)/kernels_0.o $(OUT)/kernels_1.o
$(call both,linked): $(OUT)/library.o $(OUT)/device-link.o

$(OUT)/device-link.o: $(OUT)/linked.o $(OUT)/library.o
	@$(NVCC) -arch=sm_$(ARCH) -dlink -o $@ $^

# ---- Compiling

# PTX alone: the CPU runtime reads nothing else, and a GPU's driver compiles it.
CODE = -arch=compute_$(ARCH)
COMPILE = $(NVCC) $(CODE) -std=c++17 -lineinfo --no-compress -fmad=false \
          -Wno-deprecated-declarations -Wno-deprecated-gpu-targets \
          -I$(HERE)/differential -Igrader -c -o $@ $<
HEADERS := $(wildcard $(HERE)/*/*.h $(HERE)/*/*.cuh)

vpath %.cu $(addprefix $(HERE)/,support host differential programs linked cpu-only counters)
vpath %.c $(addprefix $(HERE)/,support differential)

$(OUT)/%.o: %.cu $(HEADERS) | $(OUT)
	@$(COMPILE)

$(OUT)/%.o: $(OUT)/%.cu $(HEADERS)
	@$(COMPILE)

$(OUT)/%-per-thread.o: %.cu $(HEADERS) | $(OUT)
	@$(COMPILE) --default-stream per-thread

$(OUT)/linked.o $(OUT)/library.o: CODE = -arch=sm_$(ARCH) -rdc=true --keep --keep-dir $(OUT)
$(call outputs,linked): RUN_WITH = TEST_PTX=$(OUT)/linked.ptx:$(OUT)/library.ptx
# Its asynchronous copies would be plain ones before sm_80.
$(OUT)/unwritten.o: CODE = -arch=compute_$(if $(filter 75,$(ARCH)),80,$(ARCH))
# Its mistakes are deliberate.
$(OUT)/constants.o: CODE += -w
$(OUT)/counters.o: grader/cpu/runtime.h
$(OUT)/abi.o: $(wildcard grader/cpu/api/abi*.h)

$(OUT)/%.o: %.c $(HEADERS) | $(OUT)
	@$(CC) $(BASE_FLAGS) $(CFLAGS) -fPIC -c -o $@ $<

$(addprefix $(OUT)/,compare generate_forms generate_kernels): $(OUT)/%: %.c | $(OUT)
	@$(CC) $(BASE_FLAGS) $(CFLAGS) -o $@ $< grader/base/memory.c -lm

$(OUT)/forms_%.cu: $(OUT)/generate_forms $(HERE)/differential/forms.txt
	@$< $* $(ARCH) <$(HERE)/differential/forms.txt >$@

$(OUT)/kernels_%.cu: $(OUT)/generate_kernels
	@$< $* >$@

$(OUT):
	@mkdir -p $@

#include <gmock/gmock.h>

#include "compile/compiling.hpp"
#include "isa/listing.hpp"
#include "library/library.hpp"
#include "plan/shape.hpp"
#include "ptx/probes.hpp"
#include "support/awkward_kernels.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using ptx::ProbedPtx;

class Probing : public Compiling {
 protected:
  static ProbedPtx probed(const compile::Built& built) {
    return {built.module->translation().ptx, {&code_of(built), 1}};
  }

  /// Also checks that the PTX prints back as it was, and that counts would fall on exactly the lines with instructions.
  static void expect_to_assemble(const std::vector<compile::Built>& all) {
    for (const compile::Built& built : all) {
      const Code& code = code_of(built);
      const ProbedPtx ptx = probed(built);
      for (const std::string& text : {built.module->translation().ptx, ptx.text()})
        EXPECT_TRUE(ptx::print(ptx::parse(text)) == text) << built.spec.name;
      const isa::Listing listing = isa::listing_of(code, isa::Dialect::ptx);
      EXPECT_TRUE(contains(built.module->assemble(compile::for_assembly(ptx)), ProbedPtx::variable)) << built.spec.name;
      const auto lines = ptx.by_line(code.symbol, std::vector<Executions>(ptx.instructions().size(), {1}));
      ASSERT_EQ(lines.size(), code.ptx.size());
      for (std::size_t i = 0; i < lines.size(); ++i)
        EXPECT_EQ(lines[i].warps == 1, listing[i].instruction.has_value()) << code.ptx[i].text;
    }
  }
};

std::vector<std::string> blocks_of(const std::string& body) {
  const ptx::Statements module = ptx::parse(".visible .entry k()\n{\n" + body + "\n}\n");
  const std::vector<ptx::Function> functions = ptx::functions_of(module);
  std::vector<std::string> blocks;
  for (const ptx::Block& block : functions.at(0).blocks) {
    std::vector<std::string> opcodes;
    for (const ptx::Place& place : block) opcodes.push_back(module[place.statement].opcode);
    blocks.push_back(joined(opcodes, " "));
  }
  return blocks;
}

TEST(PtxBlocks, TheyEndAtBranchesAndBarriersAndStartAtLabels) {
  EXPECT_EQ(blocks_of(".loc 1 2 3\nmov.u32 a, 0;\n$L__tmp0:\nmov.u32 b, 0;\n{ .reg .pred p; loop : add.s32 a,\n a, 1; "
                      "/* ret; */ @!p bra loop; } // exit;\nld.shared::cta.v2.u32 {a, b}, [c];\nbar.sync 0;\nret;"),
            (std::vector<std::string>{"mov mov", "add bra", "ld bar", "ret"}));
}

TEST(PtxBlocks, ACallStaysWithItsArgumentsAndResults) {
  EXPECT_EQ(blocks_of("{\nst.param.b32 [param0], a;\nprototype_0 : .callprototype (.param .b32 _) _ (.param .b32 _);\n"
                      "call (retval0),\nf,\n(\nparam0\n)\n, prototype_0;\nld.param.b32 a, [retval0];\n}\nret;"),
            (std::vector<std::string>{"st call ld", "ret"}));
}

TEST_F(Probing, AwkwardPtxAssemblesWithAndWithoutDebugging) {
  std::string variants;
  for (const std::string kernel : {"calls", "assembly", "together", "crowded"})
    variants += variant(kernel) + variant(kernel, "name = '" + kernel + " -G'\nflags = ['-G']");
  expect_to_assemble(build(awkward_kernels, variants + variant("calls", "name = 'older'\narch = 'compute_75'")));
}

TEST_F(Probing, EveryBuiltInKernelAssembles) {
  for (const library::Entry& entry : library::entries()) {
    SCOPED_TRACE(entry.name);
    const Experiment& experiment = entry.bundle.parsed;
    std::vector<VariantSpec> variants = experiment.variants;
    for (VariantSpec& each : variants) each = plan::specialised(experiment, each, {}, 132);
    expect_to_assemble(compile::build(cache_, entry.bundle, experiment, variants, "sm_90"));
  }
}

TEST_F(Probing, EveryCaseAssembles) {
  for (const auto& file : std::filesystem::directory_iterator(WARPMETER_TEST_DATA "/cases")) {
    SCOPED_TRACE(file.path().string());
    if (file.path().extension() == ".cu") expect_to_assemble(build(os::read_file(file.path())));
  }
}

TEST_F(Probing, WithoutPtxasTheErrorNamesIt) {
  const compile::Built built = build(awkward_kernels, variant("together")).at(0);
  compile::Toolkit toolkit = cache_.toolkit();
  toolkit.ptxas.reset();
  const compile::Module module(toolkit, built.module->unit(), scratch_.path());
  EXPECT_THAT([&] { return module.assemble(compile::for_assembly(probed(built))); },
              testing::ThrowsMessage<SetupError>(testing::HasSubstr("needs ptxas")));
}

}  // namespace
}  // namespace warpmeter::test

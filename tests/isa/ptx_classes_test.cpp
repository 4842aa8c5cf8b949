#include "isa/ptx_classes.hpp"

#include <gtest/gtest.h>

namespace warpmeter::isa {
namespace {

using enum InstructionClass;

TEST(PtxClasses, TheTypeAndTheMemoryDecideTheClass) {
  for (const auto& [line, kind] : {std::pair{"fma.rn.f32 a, b, c, d;", fp32},
                                   {"div.rn.f64 a, b, c;", fp64},
                                   {"div.rn.f32 a, b, c;", special},
                                   {"rem.u32 a, b, c;", integer},
                                   {"and.pred p, q, r;", compare},
                                   {"cvt.f64.f32 a, b;", convert},
                                   {"cvt.s64.s32 a, b;", integer},
                                   {"ld.param.u64 a, [k_param_0];", move},
                                   {"ld.const.f32 a, [b];", constant},
                                   {"st.u32 [%SP+4], a;", local},
                                   {"ld.volatile.shared::cta.u32 a, [b];", shared},
                                   {"atom.shared.add.u32 a, [b], 1;", atomic},
                                   {"bar.sync 0;", InstructionClass::sync},
                                   {"@%p1 bra $L__BB0_2;", branch}})
    EXPECT_EQ(classify_ptx(ptx::parse(line).front()), kind) << line;
}

TEST(PtxClasses, OperationsAndBytesCountEnabledLanes) {
  const std::vector<PtxLine> lines{{"ld.global.nc.v4.f32 {a, b, c, d}, [e];"},
                                   {"@p fma.rn.f16x2 a, b, c, d;"},
                                   {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {a}, {b}, {c}, {d};"},
                                   {"st.global.u8 [a], b;"},
                                   {"st.shared.u32 [a], b;"},
                                   {"add.f64 a, b, c;"}};
  const Executions warp{1, 32, 32};
  const Executed executed =
      tally_ptx(ptx::parse(lines), std::vector<Executions>{warp, {1, 32, 8}, warp, warp, warp, {}});
  EXPECT_EQ(executed.bytes_loaded, 32 * 16);
  EXPECT_EQ(executed.bytes_stored, 32);
  EXPECT_EQ(executed.ops, (std::map<OpsType, std::uint64_t>{{OpsType::fp16, 8 * 4}, {OpsType::tensor_fp16, 2 * 2048}}));
  EXPECT_EQ(executed.classes.at(global), (Executions{2, 64, 64}));
  EXPECT_FALSE(executed.classes.contains(fp64));
}

}  // namespace
}  // namespace warpmeter::isa

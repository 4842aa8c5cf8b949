#include "text/strings.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

constexpr const char* lone_kernel = "__global__ void k(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }";

class OwnKernel : public WindowFixture {
 protected:
  Draft& draft() { return session().draft(); }
  bool proposal_arrives() {
    return eventually([&] { return contains(draft().toml().text, "# guess") && !session().busy(); });
  }
};

TEST_F(OwnKernel, OpeningEndsInAProposalThatIsNeitherRunNorSaved) {
  open(folder.put("k.cu", lone_kernel).string());
  ASSERT_TRUE(proposal_arrives());
  EXPECT_TRUE(find<QWidget>("Edit view")->isVisible());
  EXPECT_EQ(session().origin(), Origin::compiled);
  EXPECT_FALSE(session().stale() || draft().modified());
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "k.toml"));
  photograph("proposal");
}

TEST_F(OwnKernel, ARepairedSourceGetsAProposalThatIsNotTyping) {
  open(folder.put("k.cu", "oops").string());
  draft().set_text("k.cu", lone_kernel);
  int typed = 0;
  QObject::connect(&draft(), &Draft::edited_by_user, window.get(), [&] { ++typed; });
  press("F7");
  ASSERT_TRUE(proposal_arrives());
  EXPECT_EQ(typed, 0);
  EXPECT_EQ(draft().text("k.cu"), lone_kernel);
}

TEST_F(OwnKernel, AnEditedExperimentIsNotReplacedByAProposal) {
  open(folder.put("k.cu", "oops").string());
  const std::string mine = draft().toml().text + "# mine\n";
  draft().set_text("k.toml", mine);
  draft().set_text("k.cu", lone_kernel);
  // The second compile gives a proposal for the first the time to arrive.
  for (int compiles = 0; compiles < 2; ++compiles) {
    press("F7");
    ASSERT_TRUE(eventually([&] { return !session().busy() && !session().stale(); }));
  }
  EXPECT_TRUE(draft().toml().text.starts_with(mine));
  EXPECT_TRUE(draft().texts().parsed.variants.empty());
  EXPECT_TRUE(draft().texts().parsed.setup.args.contains("out"));
}

}  // namespace
}  // namespace warpmeter::gui

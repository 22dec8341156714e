#include "training/recompute.h"

#include "training/autocast.h"
#include "training/random_state.h"

#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>

namespace kindling::training {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// What the first run saw, so that the second can be its exact repeat.
struct FirstRun : torch::CustomClassHolder
{
    FirstRun(Layer &runLayer, at::Device device)
        : layer(&runLayer), random(randomState(device)), precision(Autocast::currentType(device.type()))
    {}

    Layer *layer;
    at::Tensor random;
    at::ScalarType precision;
};

at::Tensor runAgain(const FirstRun &first, const at::Tensor &input)
{
    const auto buffers = first.layer->buffers();
    const auto statistics = c10::fmap(buffers, [](const at::Tensor &buffer) { return buffer.clone(); });
    const at::Tensor laterRandom = randomState(input.device());
    setRandomState(input.device(), first.random);

    const at::AutoGradMode recording(true);
    const Autocast autocast(input.device().type(), first.precision);
    at::Tensor output = (*first.layer)(input);

    setRandomState(input.device(), laterRandom);
    for (std::size_t index = 0; index < buffers.size(); ++index)
        buffers[index].variable_data().copy_(statistics[index]); // behind autograd's back: it saved them, unused
    return output;
}

struct Checkpoint : torch::autograd::Function<Checkpoint>
{
    static at::Tensor forward(AutogradContext *context, const at::Tensor &input, const at::Tensor & /*anchor*/,
                              Layer *layer)
    {
        context->saved_data["first"] = c10::IValue::make_capsule(c10::make_intrusive<FirstRun>(*layer, input.device()));
        context->save_for_backward({input});
        return (*layer)(input);
    }

    static variable_list backward(AutogradContext *context, const variable_list &gradients)
    {
        const auto first = c10::static_intrusive_pointer_cast<FirstRun>(context->saved_data["first"].toCapsule());
        const at::Tensor saved = context->get_saved_variables().front();
        const at::Tensor input = saved.detach().requires_grad_(saved.requires_grad());
        torch::autograd::backward({runAgain(*first, input)}, gradients);
        return {input.grad(), {}, {}};
    }
};

} // namespace

at::Tensor runCheckpointed(Layer &layer, const at::Tensor &input)
{
    // The first block's input needs no gradient, and autograd would never come back for its weights.
    const at::Tensor anchor = at::empty({0}).requires_grad_();
    return Checkpoint::apply(input, anchor, &layer);
}

} // namespace kindling::training

"""GPT-2 small (nanoGPT shape), explicit attention: memory between steps."""

import torch
from torch import nn
from torch.nn import functional as F

B, T, D, H, LAYERS, V = 12, 1024, 768, 12, 12, 50304


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.n1 = nn.LayerNorm(D, bias=False)
        self.attn = nn.ModuleList([nn.Linear(D, 3 * D, bias=False), nn.Linear(D, D, bias=False)])
        self.attn.register_buffer("visible", torch.ones(T, T).tril())
        self.n2 = nn.LayerNorm(D, bias=False)
        self.mlp = nn.Sequential(nn.Linear(D, 4 * D, bias=False), nn.GELU(), nn.Linear(4 * D, D, bias=False))

    def attend(self, h):
        q, k, v = (t.view(B, T, H, -1).transpose(1, 2) for t in self.attn[0](h).chunk(3, dim=-1))
        w = q @ k.mT * (D // H) ** -0.5
        w = w.masked_fill(self.attn.visible == 0, -torch.inf)
        w = w.softmax(-1)
        return self.attn[1]((w @ v).transpose(1, 2).reshape(B, T, D))

    def forward(self, h):
        h = h + self.attend(self.n1(h))
        return h + self.mlp(self.n2(h))


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.tok, self.pos = nn.Embedding(V, D), nn.Embedding(T, D)
        self.body = nn.Sequential(*[Layer() for _ in range(LAYERS)], nn.LayerNorm(D, bias=False))

    def forward(self, ids, want):
        h = self.body(self.tok(ids) + self.pos(torch.arange(T, device="cuda")))
        scores = F.linear(h, self.tok.weight)
        return scores, F.cross_entropy(scores.view(-1, V), want.view(-1))


net = Net().cuda()
opt = torch.optim.AdamW(net.parameters(), fused=True)
ids, want = (torch.randint(V, (B, T), device="cuda") for _ in range(2))
for _ in range(1):
    with torch.autocast("cuda", dtype=torch.bfloat16):
        scores, loss = net(ids, want)
    loss.backward()
    del scores, loss
    opt.step()
    opt.zero_grad(set_to_none=False)  # the post counts gradients as persistent
print(torch.cuda.memory_allocated())

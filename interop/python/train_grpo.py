"""One GRPO step with a tiny model, which is first taught to call the tool so that its rollouts differ in reward."""

import json

import torch
from brownout import DrillEnvironment
from datasets import Dataset
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen3_chat_template

END = "<|im_end|>"
COMMANDS = ["sudo systemctl restart worker", "uptime"]
CALLS = [json.dumps({"name": "run", "arguments": {"reason": "To see.", "command": each}}) for each in COMMANDS]


def byte_tokenizer():
    """Each of the two calls is one token, so that the model need only learn which token follows which."""
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({letter: index for index, letter in enumerate(letters)}, []))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, eos_token=END, pad_token="<|endoftext|>")
    tokenizer.add_tokens(["<|im_start|>assistant\n", *(f"<tool_call>\n{call}\n</tool_call>" for call in CALLS)])
    tokenizer.chat_template = qwen3_chat_template
    return tokenizer


def caller(tokenizer):
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "head_dim": 16}
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1}
    model = Qwen3ForCausalLM(Qwen3Config(vocab_size=len(tokenizer), **sizes, **heads))
    turns = [f"<|im_start|>assistant\n<tool_call>\n{call}\n</tool_call>{END}" for call in CALLS]
    tokens = torch.tensor(tokenizer(turns)["input_ids"])
    optimizer = torch.optim.Adam([model.lm_head.weight, model.model.embed_tokens.weight], lr=0.05)
    for _ in range(200):
        optimizer.zero_grad()
        model(tokens, labels=tokens).loss.backward()
        optimizer.step()
    return model


torch.manual_seed(1)
torch.set_num_threads(1)
tokenizer = byte_tokenizer()
model = caller(tokenizer)
before = model.lm_head.weight.detach().clone()
row = {"prompt": [{"role": "user", "content": "You are on call."}], "drill": "warmup_process_crash", "seed": 3}
settings = {"per_device_train_batch_size": 4, "num_generations": 4, "max_tool_calling_iterations": 1}
trainer = GRPOTrainer(
    model,
    args=GRPOConfig(
        "grpo",
        max_steps=1,
        max_completion_length=4096,
        learning_rate=1e-3,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        report_to="none",
        save_strategy="no",
        **settings,
    ),
    train_dataset=Dataset.from_list([row]),
    processing_class=tokenizer,
    environment_factory=DrillEnvironment,
)
trainer.train()
log = trainer.state.log_history[0]
moved = not torch.equal(before, model.lm_head.weight)
report = {"steps": trainer.state.global_step, "toolCalls": log["tools/call_frequency"], "weightsMoved": moved}
print(json.dumps({**report, "reward": log["reward"]}))

export const CALL_CHANNEL = 'brownout:call';
export const PUSH_CHANNEL = 'brownout:push';

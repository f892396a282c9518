export const CALL_CHANNEL = 'brownout:call';
export const PUSH_CHANNEL = 'brownout:push';
export const OPENED_CHANNEL = 'brownout:opened';
export const ROOM_VIEW_CHANNEL = 'brownout:room-view';
export const ROOM_SEND_CHANNEL = 'brownout:room-send';
